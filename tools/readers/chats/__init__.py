"""Chat exports, mail, transcripts and recordings."""
