"""Choosing the tables that a question needs, and describing them to a model."""
