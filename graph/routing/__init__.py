"""Choosing who answers a message."""
