"""Approved queries: kept as templates, and recognised when their question comes again."""
