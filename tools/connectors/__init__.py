"""Folders and mailboxes that a workspace keeps in step with."""
