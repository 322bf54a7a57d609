"""Asking to join a club, and registering a player for a squad."""
