"""The workspace: one SQL database, and what is derived from it."""
