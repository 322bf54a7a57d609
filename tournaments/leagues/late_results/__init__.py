"""Chases the results of a season's matches that have not come in."""
