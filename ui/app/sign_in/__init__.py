"""Signing in and out, on plain pages outside Streamlit."""
