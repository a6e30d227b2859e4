"""Files in, conversations and documents out."""
