"""The graph's edges, and what travels along them."""
