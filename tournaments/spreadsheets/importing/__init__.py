"""Compares a parsed file with the club's data, and previews, saves or undoes it. Start at `import_jobs`."""
