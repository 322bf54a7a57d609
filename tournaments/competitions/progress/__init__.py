"""Carrying results, corrections and organisers' changes through a running competition."""
