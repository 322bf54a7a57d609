"""How often a thing may be done. The counts are in the cache, which every web process shares.

docs/security.md states every limit. allauth counts sign-ups, sign-ins and changes of password, from the settings.
"""

import ipaddress
import logging
import math
import time
from contextlib import suppress
from typing import NamedTuple

from django.core.cache import cache

from core.errors import RateLimited

logger = logging.getLogger(__name__)


def rate_limit_refusal(message: str, seconds: int) -> RateLimited:
    """The refusal at any limit. The log says which limit and never who, since a guest is known by a secret."""
    logger.warning("Refused at a limit: %s", message)
    return RateLimited(message, seconds)


class RateLimit(NamedTuple):
    name: str
    times: int
    seconds: int
    message: str

    def spend(self, who: str) -> None:
        """The period begins with its first use."""
        count, end = f"limit:{self.name}:{who}", f"limit-ends:{self.name}:{who}"
        if cache.add(count, 1, self.seconds):
            cache.set(end, time.time() + self.seconds, self.seconds)
            return
        try:
            used = cache.incr(count)
        except ValueError:  # it expired between the two calls
            return
        if used == 1:  # so it did here, and Redis made it again with no end
            cache.delete(count)
        elif used > self.times:
            raise rate_limit_refusal(self.message, max(1, math.ceil(cache.get(end, 0) - time.time())))

    def refund(self, who: str) -> None:
        """Take back one use, unless its period has ended."""
        count = f"limit:{self.name}:{who}"
        with suppress(ValueError):
            if cache.decr(count) <= 0:
                cache.delete(count)


def network_key(address: str) -> str:
    """What a limit by address counts against. One IPv6 subscriber holds a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return str(parsed)


API_REQUESTS = RateLimit("api", 12_000, 60, "This token has made too many requests in a minute.")
CONNECTIONS = RateLimit("connections", 600, 60, "You have connected too many times in a minute.")
# Wrong passwords. The first is counted for an account and an address together, or for a browser that is known.
WRONG_PASSWORDS = RateLimit("guesses", 10, 300, "There have been too many wrong passwords. Try again in five minutes.")
WRONG_PASSWORDS_PER_ACCOUNT = WRONG_PASSWORDS._replace(name="guesses-at", times=100)
WRONG_PASSWORDS_PER_ADDRESS = RateLimit(
    "guesses-from", 100, 60, "There have been too many wrong passwords. Wait a minute."
)
# These are by address, which a whole hall may share.
BAD_TOKENS = RateLimit("bad-tokens", 600, 60, "Too many requests without a valid token have come from this address.")
ANONYMOUS_CONNECTIONS = RateLimit("visitors", 6000, 60, "Too many connections have come from this address in a minute.")
