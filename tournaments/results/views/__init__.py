"""The pages of matches and friendlies."""
