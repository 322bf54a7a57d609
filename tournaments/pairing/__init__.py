"""Draws, match rules and rankings as pure functions, which make no queries and are given their random numbers."""
