"""How many messages one socket may send."""

import time
from collections.abc import Hashable

BURST = 60
PER_SECOND = 10
REST_SECONDS = BURST // PER_SECOND

#: When each client that ran out will have earned a new burst. Connecting again before then gains it nothing.
_resting: dict[Hashable, float] = {}


class TokenBucket:
    """A token bucket."""

    def __init__(self, client: Hashable) -> None:
        self._client, self._left, self._at = client, float(BURST), time.monotonic()

    @property
    def seconds_to_rest(self) -> float:
        return max(0, _resting.get(self._client, 0) - time.monotonic())

    def spend(self) -> bool:
        now = time.monotonic()
        self._left, self._at = min(BURST, self._left + (now - self._at) * PER_SECOND) - 1, now
        if self._left < 0:
            for rested in [client for client, until in _resting.items() if until < now]:
                del _resting[rested]
            _resting[self._client] = now + REST_SECONDS
        return self._left >= 0

    def refund(self) -> None:
        self._left += 1
