"""The Django project: settings, routes, commands and the runtime. It holds no domain code."""

from allfours.celery import app as celery_app

__all__ = ["celery_app"]
