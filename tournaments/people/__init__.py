"""This package edits, merges and erases a player, and sums up their results. `overview.players` has the pages."""
