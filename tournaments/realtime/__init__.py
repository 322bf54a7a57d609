"""Sockets and queued tasks: how news of a commit gets out."""
