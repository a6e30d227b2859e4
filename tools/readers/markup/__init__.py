"""HTML and Markdown, and the tree walker that the office formats share with HTML."""
