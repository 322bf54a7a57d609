"""This package opens and closes tables, and decides who sits at them."""
