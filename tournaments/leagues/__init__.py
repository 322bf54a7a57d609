"""League seasons with their divisions, fixtures and calendar feeds, and series of events."""
