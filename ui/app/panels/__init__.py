"""The panels that slide over a screen."""
