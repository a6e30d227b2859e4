"""Evidence in time: what is in force, and what is counted from an event."""
