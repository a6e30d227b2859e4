"""The graph as pictures for a screen."""
