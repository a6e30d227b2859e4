"""The screen of review tables."""
