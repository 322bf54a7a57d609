"""The HTTP API of competitions."""
