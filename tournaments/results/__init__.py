"""Entering, reporting, confirming and correcting scores, whether they come from paper or from a live table."""
