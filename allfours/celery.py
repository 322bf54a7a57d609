from celery import Celery
from celery.signals import setup_logging

app = Celery("allfours")
app.set_default()  # so that every thread finds it, not only this one
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery reads this one without the namespace. It keeps a worker's database connection between tasks.
app.add_defaults(lambda: {"CELERY_DB_REUSE_MAX": 1000})


@setup_logging.connect
def keep_the_sites_logging(**_: object) -> None:
    """Celery sets up its own unless something listens for this."""
