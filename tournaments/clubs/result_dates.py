"""Keeps a result that has only a date on that date when its club's time zone changes."""
