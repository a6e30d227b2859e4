"""The graph's edges, and the activation that spreads along them."""
