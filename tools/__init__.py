"""What the agents can do, as plain Python."""
