"""Fees, payments and prizes, as a record. The site itself takes no payments."""
