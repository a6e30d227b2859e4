"""The Connectors screen."""
