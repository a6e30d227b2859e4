"""Letters, mails and memos: their versions, merges, warnings and exports. Start at `store.py`."""
