"""Shared code that knows nothing of cards or clubs."""
