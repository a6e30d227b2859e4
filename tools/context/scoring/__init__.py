"""How well each passage answers a question."""
