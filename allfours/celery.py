"""The Celery app. Its configuration is the `CELERY_` settings."""

from celery import Celery
from celery.signals import setup_logging

app = Celery("allfours")
app.set_default()  # Otherwise only this thread would find the app.
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery reads this setting without the namespace. It keeps a worker's database connection open between tasks.
app.add_defaults(lambda: {"CELERY_DB_REUSE_MAX": 1000})


@setup_logging.connect
def keep_the_sites_logging(**_: object) -> None:
    """Do nothing. Celery replaces the site's logging configuration unless this signal has a receiver."""
