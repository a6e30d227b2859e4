"""Dates and time windows in Spanish and English."""
