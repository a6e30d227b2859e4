"""Keeping what answers a question, and nothing else."""
