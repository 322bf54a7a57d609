"""Writes a club's records as CSV or XLSX files."""
