"""This package holds the views of the front page and of a club's main pages."""
