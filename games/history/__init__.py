"""This package reads finished games back, as records, replays and statistics."""
