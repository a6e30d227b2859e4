"""PDF: a page's characters become pieces, then rows of cells, then lines, then blocks."""
