"""The site: settings, routes and the commands that run it. It holds no domain code."""

from allfours.celery import app as celery_app

__all__ = ["celery_app"]
