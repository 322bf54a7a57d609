"""Live play: tables, moves, sockets and bot turns."""
