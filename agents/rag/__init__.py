"""Answers from the workspace's documents and conversations."""
