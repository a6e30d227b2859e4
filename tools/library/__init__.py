"""The sources of a workspace: adding, indexing, correcting and erasing them."""
