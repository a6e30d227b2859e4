"""One subgraph for each specialist."""
