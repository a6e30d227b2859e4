"""Chat exports, meeting transcripts and recordings."""
