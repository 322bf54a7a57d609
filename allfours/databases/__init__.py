"""Guards against the ways in which SQLite and PostgreSQL themselves can fail."""
