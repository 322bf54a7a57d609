"""Log lines that an operator can read and pass on: no secrets, and no floods."""

import logging
import re
import threading
import time

from core import service_errors

#: A line is not repeated within this time. The next one says how many were left out.
QUIET_SECONDS = 60
_MOST_REMEMBERED = 1000
_SECRETS = re.compile(
    r"""
    (?: (?<=/me/) | (?<=/join/) | (?<=/welcome/) | (?<=/calendars/) | (?<=/address/) | (?<=/unsubscribe/)
      | (?<=/tables/) ) [^/\s'"?]+      # an address that lets its holder in
    | (?<=\baf_) [\w-]{20,}             # an API token
    | (?<=://) [^/\s]*:[^/\s]* (?=@)    # a name and password in a URL
    """,
    re.VERBOSE,
)


class RedactingFormatter(logging.Formatter):
    """Time in UTC, level, role and process. It works on the finished text, so tracebacks lose their secrets too."""

    converter = staticmethod(time.gmtime)
    default_time_format, default_msec_format = "%Y-%m-%dT%H:%M:%S", "%s.%03dZ"

    def __init__(self, role: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(role)s[%(process)d] %(message)s", defaults={"role": role})

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("[hidden]", super().format(record))


class RepeatFilter(logging.Filter):
    """In an outage every request, task and library fails in its own words. They all become one line, now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()
        #: For each line, when it was last let through and how often it has been held back since.
        self._seen: dict[object, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        kind: str | None
        if record.name.startswith("django.security."):
            # Such as an unknown host name or a form that is too large. Anyone can send those, in any number.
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
            if len(self._seen) >= _MOST_REMEMBERED:
                del self._seen[next(iter(self._seen))]
            self._seen[key] = now, 0
        if held:
            record.msg, record.args = f"{record.getMessage()} ({held} more since this was last logged)", ()
        return True
