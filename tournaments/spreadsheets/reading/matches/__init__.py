"""Parses the rows of a results or fixtures file into matches."""
