"""What an administrator does to a database: connecting it, limiting it, and having it read again."""
