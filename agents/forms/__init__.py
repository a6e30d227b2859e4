"""The form agent: any business form as a dialogue, submitted once."""
