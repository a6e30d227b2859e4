"""A module for each subject. Each lists its commands in `COMMANDS`."""
