"""This package holds the views of live play."""
