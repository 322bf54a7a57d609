"""Holds the views for importing and exporting spreadsheets."""
