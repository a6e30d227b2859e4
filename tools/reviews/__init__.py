"""Review tables: a row for each document, a column for each question, and a cited cell for each pair.

Start at `reviews.py`.
"""
