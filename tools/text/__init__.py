"""Words, languages and identifiers."""
