"""File readers: a file's bytes in, conversations and documents out. Start at `reading.read`."""
