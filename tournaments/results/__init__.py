"""The one door for a score, from paper or from a live table."""
