"""This package holds the views of a player's pages."""
