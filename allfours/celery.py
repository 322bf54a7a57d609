from celery import Celery

app = Celery("allfours")
app.set_default()  # so that every thread finds it, not only this one
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery reads this one without the namespace. It keeps a worker's database connection between tasks.
app.add_defaults(lambda: {"CELERY_DB_REUSE_MAX": 1000})
