"""Matching what people type to the values that a database stores."""
