"""This package shows, edits, merges, exports and anonymises a player."""
