"""Imports a club's members, results and fixtures from spreadsheets, and exports its records."""
