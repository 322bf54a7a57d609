"""Clubs: their members, players, permissions, invitations, lock and audit log."""
