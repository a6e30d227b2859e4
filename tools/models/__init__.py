"""The language model's client and setup, and the local embedder and reranker."""
