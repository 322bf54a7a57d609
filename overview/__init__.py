"""This package holds the pages and actions that need both `tournaments` and `games`."""
