"""The graph screen, and the pictures that answers share with it."""
