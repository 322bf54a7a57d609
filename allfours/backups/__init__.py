"""Backing up and restoring a whole site, and the copies kept before an upgrade. docs/backups.md gives the format."""
