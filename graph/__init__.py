"""The assistant: the supervisor, its state and the facade that every interface calls."""
