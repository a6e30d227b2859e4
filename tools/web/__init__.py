"""Searching the web, and reading what it finds."""
