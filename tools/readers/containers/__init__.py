"""Files inside files: zip archives, attachments and signed wrappers."""
