"""Making, saving and taking back draws, later rounds and play-offs."""
