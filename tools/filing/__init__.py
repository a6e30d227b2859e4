"""Filing mail in matters: where each goes, the rules, the suggestions, and moving it."""
