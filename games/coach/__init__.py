"""This package runs the engine's coach, for hints during a game and reviews after it."""
