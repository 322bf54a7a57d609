"""Draws and match rules as pure functions, which make no queries and are handed their randomness."""
