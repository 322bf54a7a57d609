"""Pages that draw on every subject: the front page and a club's."""
