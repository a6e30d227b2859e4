"""The sources as a process holds them in memory, for scoring."""
