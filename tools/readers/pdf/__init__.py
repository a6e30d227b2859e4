"""PDF: lines from the pages, then blocks from the lines."""
