"""This app runs live games: tables, moves, sockets, bots, replays and the coach."""
