"""Forms for a match's score and for a friendly."""
