"""Finds a sheet's structure: its headings, its titles and totals, and whether it is a list or a cross-table."""
