"""Text as a format: decoding it, marking what a source does not itself say, and keeping it inert."""
