"""Playing at a table: its state, moves, clocks, bot turns, endings, and the frames that show them."""
