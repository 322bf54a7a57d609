"""The API for seasons, match times and series."""
