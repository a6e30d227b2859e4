"""From blocks to a document: its title, its date and the period that it covers."""
