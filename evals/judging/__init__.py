"""Answers scored by a language model, and the assistants that Legajo is judged beside."""
