"""Tests of importing and exporting spreadsheets."""
