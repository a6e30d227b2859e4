"""The in-memory arrays and indexes over a workspace's sources, on which questions are scored."""
