"""Entries, draws and advancement."""
