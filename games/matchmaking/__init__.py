"""Finding an opponent: by challenging one member, or by waiting for anyone who wants the same game."""
