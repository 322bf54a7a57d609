"""Elo, and the ledger that applies it to a club's results."""
