"""Lets players check the deal: a hash of each deck, and counts of how the Jacks have fallen."""
