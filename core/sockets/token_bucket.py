"""Limits how many messages one socket may send."""

import time
from collections.abc import Hashable

BURST = 60
PER_SECOND = 10
REFILL_SECONDS = BURST // PER_SECOND

#: When each client that emptied its bucket may have a full one, so that reconnecting does not escape the limit.
_blocked_until: dict[Hashable, float] = {}


class TokenBucket:
    def __init__(self, client: Hashable) -> None:
        self._client, self._tokens, self._updated_at = client, float(BURST), time.monotonic()

    @property
    def seconds_blocked(self) -> float:
        return max(0, _blocked_until.get(self._client, 0) - time.monotonic())

    def spend(self) -> bool:
        """Take a token for one message, and return False if there was none."""
        now = time.monotonic()
        self._tokens, self._updated_at = min(BURST, self._tokens + (now - self._updated_at) * PER_SECOND) - 1, now
        if self._tokens < 0:
            for expired in [client for client, until in _blocked_until.items() if until < now]:
                del _blocked_until[expired]
            _blocked_until[self._client] = now + REFILL_SECONDS
        return self._tokens >= 0

    def refund(self) -> None:
        self._tokens += 1
