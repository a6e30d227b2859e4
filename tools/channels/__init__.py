"""Telegram, Slack and email as ways to ask: an adapter for each, and what they share."""
