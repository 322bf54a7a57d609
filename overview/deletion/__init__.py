"""Deleting a club or an account, which reaches into both results and live play."""
