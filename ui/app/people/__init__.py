"""The people screen, for administrators."""
