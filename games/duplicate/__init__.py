"""Duplicate: many people play the same deals, and each is compared with the others who held the same cards."""
