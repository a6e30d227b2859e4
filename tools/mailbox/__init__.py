"""Mailboxes over IMAP: connecting to one, and keeping in step with it."""
