"""Accounts, clubs, players, roles and the audit log."""
