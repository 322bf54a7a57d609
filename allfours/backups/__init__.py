"""Backs up and restores a whole site. docs/backups.md gives the file's format."""
