"""Added spreadsheets as databases."""
