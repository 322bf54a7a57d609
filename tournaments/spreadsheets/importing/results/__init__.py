"""Imports past results that belong to no competition."""
