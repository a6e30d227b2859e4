"""Spanish and English: the one reader each of dates, quantities, names, sentences and words."""
