"""Seasons, their dates, series, and what the public sees of them."""
