"""From what a reader gives to the fragments and passages that are stored."""
