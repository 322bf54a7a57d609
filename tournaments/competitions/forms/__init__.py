"""The forms of the competition pages."""
