"""Building blocks of text for any format: paragraphs, tables, asides and tick boxes."""
