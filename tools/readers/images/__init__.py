"""OCR, image files, and the pictures and objects embedded in documents."""
