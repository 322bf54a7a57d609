"""The health checks for monitors, and the error page that explains an outage."""

import logging
import sys

import redis
from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from allfours.health import worker_heartbeats
from core import service_errors
from core.refusals import is_from_script
from tournaments.notices import mail

logger = logging.getLogger(__name__)

OK = "ok"
_RETRY_SECONDS = 5
#: The disk is reported as full for this long after a write fails. The web heartbeat tries a write every two seconds.
_FULL_DISK_SECONDS = 10
_DISK_IS_FULL = "The site's disk is full, so nothing can be saved. Tell whoever runs the site."
_UNAVAILABLE = (
    "The site cannot reach {} just now. Try again in a moment. "
    "If you were saving something, first see whether it was saved."
)


def healthz(request: HttpRequest) -> HttpResponse:
    """Answer 200 if this process can serve pages, and 503 if it cannot reach the database."""
    if not _is_database_up():
        return HttpResponse("the database is not answering\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@never_cache
@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    """Report whether each part of the site works. The route is public, so the answer never quotes an error."""
    checks = {"database": OK if _is_database_up() else "not answering"}
    checks["disk"] = (
        "full"
        if service_errors.is_disk_full() or service_errors.has_failed_within(service_errors.DISK, _FULL_DISK_SECONDS)
        else OK
    )
    if settings.MAIL_IS_ON and checks["database"] == OK:
        checks["mail"] = mail.current_failure() or OK
    if settings.REDIS_URL:
        checks["redis"] = _check_redis()
    # The workers' heartbeats are kept in Redis, so they cannot be checked while Redis is down.
    if checks.get("redis", OK) == OK:
        checks |= _check_heartbeats()
    failing = [name for name, state in checks.items() if state != OK]
    response = JsonResponse({"ready": not failing, "failing": failing, "checks": checks})
    if failing:
        response.status_code = 503
        log_response("Not ready: %s.", ", ".join(failing), response=response, logger=logger, level="warning")
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer an unhandled exception: with 503 and the cause during an outage, and otherwise with the usual 500 page."""
    service = service_errors.failed_service(error := sys.exception())
    if not (error and service):
        return defaults.server_error(request)
    service_errors.log_if_service_error(error)
    message, headers = _UNAVAILABLE.format(service), {"Retry-After": str(_RETRY_SECONDS)}
    if service == service_errors.DISK:
        message, headers = _DISK_IS_FULL, {}
    if request.path.startswith("/api/") or is_from_script(request):
        return JsonResponse({"detail": message}, status=503, headers=headers)
    # Rendering without the request skips the context processors, which would query the database.
    return HttpResponse(
        render_to_string("503.html", {"message": message, "is_brief": bool(headers)}), status=503, headers=headers
    )


def _check_heartbeats() -> dict[str, str]:
    workers = [worker_heartbeats.worker_name(queue) for queue in settings.TASK_QUEUES]
    missing = worker_heartbeats.find_missing([*workers, worker_heartbeats.BEAT, *worker_heartbeats.sweep_names()])
    checks = {
        name: f"not heard from in {worker_heartbeats.WORKER_TIMEOUT_SECONDS} s" if name in missing else OK
        for name in workers
    }
    checks[worker_heartbeats.BEAT] = (
        f"not heard from in {worker_heartbeats.SWEEP_TIMEOUT_SECONDS} s" if worker_heartbeats.BEAT in missing else OK
    )
    stalled = ", ".join(name for name in worker_heartbeats.sweep_names() if name in missing)
    return checks | {
        "sweep": f"not finished in {worker_heartbeats.SWEEP_TIMEOUT_SECONDS} s: {stalled}" if stalled else OK
    }


def _is_database_up() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError as error:
        service_errors.log_if_service_error(error)
        return False
    return True


def _check_redis() -> str:
    """Return Redis's state after trying a write. A ping would not do, because a full Redis still answers it."""
    try:
        with redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2) as server:
            server.set("allfours:readyz", 1, ex=1)
    except redis.RedisError as error:
        service_errors.log_if_service_error(error)
        return "full" if isinstance(error, redis.OutOfMemoryError) else "not answering"
    return OK
