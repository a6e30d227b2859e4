"""The embedder and the language model."""
