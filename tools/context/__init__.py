"""The probabilistic context graph: fragments, edges and retrieval."""
