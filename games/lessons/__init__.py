"""Guided first games, which teach one thing a hand on set deals at an ordinary table."""
