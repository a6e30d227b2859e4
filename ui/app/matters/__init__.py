"""The Matters screen: the list, and each matter's page."""
