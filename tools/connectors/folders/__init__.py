"""Keeping in step with a folder. Start at `kind.py`."""
