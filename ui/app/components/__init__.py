"""The widgets and pieces of HTML that the screens share."""
