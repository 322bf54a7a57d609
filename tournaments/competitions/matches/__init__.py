"""Single matches: finding them, their state, their dates and their moves between paper and online play."""
