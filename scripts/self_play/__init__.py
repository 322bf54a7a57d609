"""Trains the networks of `engine.bots.learnt`. See `__main__.py`."""
