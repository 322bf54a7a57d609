"""The health checks, and the heartbeats on which they rest."""
