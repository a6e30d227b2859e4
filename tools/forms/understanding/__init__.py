"""From a message to a form's values, knowing only the schema and the two languages.

Finders mark the stretches that could be values; `assignment` decides which field each one is for.
"""
