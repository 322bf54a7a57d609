"""The pages of a club's ratings."""
