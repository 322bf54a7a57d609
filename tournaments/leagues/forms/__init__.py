"""Forms for seasons, match times and series."""
