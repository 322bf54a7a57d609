"""Keeps secrets and floods of repeated lines out of the log, so that an operator can read it and pass it on."""

import logging
import re
import threading
import time

from core import service_errors

#: A repeated line is dropped for this long. The next copy that is logged says how many were dropped.
QUIET_SECONDS = 60
_MAX_REMEMBERED = 1000
_SECRETS = re.compile(
    r"""
    (?: (?<=/me/) | (?<=/join/) | (?<=/welcome/) | (?<=/calendars/) | (?<=/address/) | (?<=/unsubscribe/)
      | (?<=/reset/) | (?<=/tables/) ) [^/\s'"?]+  # the secret part of a link
    | (?<=\baf_) [\w-]{20,}             # an API token
    | (?<=://) [^/\s]*:[^/\s]* (?=@)    # a name and password in a URL
    """,
    re.VERBOSE,
)


class RedactingFormatter(logging.Formatter):
    """Writes the UTC time, level, role and process id, and hides secrets in the whole text, tracebacks included."""

    converter = staticmethod(time.gmtime)
    default_time_format, default_msec_format = "%Y-%m-%dT%H:%M:%S", "%s.%03dZ"

    def __init__(self, role: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(role)s[%(process)d] %(message)s", defaults={"role": role})

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("[hidden]", super().format(record))


class RepeatFilter(logging.Filter):
    """Drops repeated lines, and turns the many different errors of an outage into one line a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()
        #: For each line, this holds when it was last logged and how many copies have been dropped since.
        self._seen: dict[object, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        kind: str | None
        if record.name.startswith("django.security."):
            # These report bad requests, such as an unknown host name. Anyone can send any number of them.
            kind, record.exc_info, record.exc_text = record.name, None, None
        elif kind := service_errors.failed_service(error):
            record.msg, record.args = f"{service_errors.describe_failure(kind)}: {' '.join(str(error).split())}", ()
            record.exc_info = record.exc_text = None
            record.levelno, record.levelname = logging.ERROR, "ERROR"
        elif error:
            return True
        key, now = kind or record.getMessage(), time.monotonic()
        with self._lock:
            shown_at, held = self._seen.get(key, (None, 0))
            if shown_at is not None and now - shown_at < QUIET_SECONDS:
                self._seen[key] = shown_at, held + 1
                return False
            if len(self._seen) >= _MAX_REMEMBERED:
                del self._seen[next(iter(self._seen))]
            self._seen[key] = now, 0
        if held:
            record.msg, record.args = f"{record.getMessage()} ({held} more since this was last logged)", ()
        return True
