"""Runs the web server, the Celery workers and the scheduler, and keeps them going through outages."""
