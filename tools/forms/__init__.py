"""Business forms: their definitions, drafts and submissions, and understanding what fills them."""
