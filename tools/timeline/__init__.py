"""Evidence in time: what is in force, what happened when, and what is counted from an event."""
