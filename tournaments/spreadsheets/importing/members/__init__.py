"""Imports a list of members."""
