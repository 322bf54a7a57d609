"""Elo ratings, and the ledger that records how each of a club's results changed them."""
