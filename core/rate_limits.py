"""Rate limits. Their counts are in the cache, which every web process shares.

docs/security.md states every limit. allauth limits sign-ups, sign-ins and password changes, through the settings.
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
    """Log that a limit was reached, and return the refusal. The log never says who, since a guest's id is a secret."""
    logger.warning("Refused at a limit: %s", message)
    return RateLimited(message, seconds)


class RateLimit(NamedTuple):
    name: str
    times: int
    seconds: int
    message: str

    def spend(self, who: str) -> None:
        """Count one use by `who`, and raise `RateLimited` if it is over the limit. The first use starts the period."""
        count, end = f"limit:{self.name}:{who}", f"limit-ends:{self.name}:{who}"
        if cache.add(count, 1, self.seconds):
            cache.set(end, time.time() + self.seconds, self.seconds)
            return
        try:
            used = cache.incr(count)
        except ValueError:  # The count expired between the two calls.
            return
        if used == 1:  # The count expired, and Redis created it again with no expiry.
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
    """Return the key under which an IP address is counted. For IPv6 that is the /64, which one subscriber holds."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return str(parsed)


API_REQUESTS = RateLimit("api", 12_000, 60, "This token has made too many requests in a minute.")
CONNECTIONS = RateLimit("connections", 600, 60, "You have connected too many times in a minute.")
# `WRONG_PASSWORDS` is counted for each pair of account and IP address. A browser that has signed in to the account
# before has its own count instead.
WRONG_PASSWORDS = RateLimit("guesses", 10, 300, "There have been too many wrong passwords. Try again in five minutes.")
WRONG_PASSWORDS_PER_ACCOUNT = WRONG_PASSWORDS._replace(name="guesses-at", times=100)
WRONG_PASSWORDS_PER_ADDRESS = RateLimit(
    "guesses-from", 100, 60, "There have been too many wrong passwords. Wait a minute."
)
# These limits are counted by IP address. They are high because a whole hall may share one.
BAD_TOKENS = RateLimit("bad-tokens", 600, 60, "Too many requests without a valid token have come from this address.")
ANONYMOUS_CONNECTIONS = RateLimit("visitors", 6000, 60, "Too many connections have come from this address in a minute.")
