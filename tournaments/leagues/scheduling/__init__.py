"""Decides when a season's matches are played, and what happens to those that are not played in time."""
