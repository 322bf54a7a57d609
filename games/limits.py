"""How often a thing may be done. The counts are in the cache, which every web process shares."""

from typing import NamedTuple

from django.core.cache import cache

from tournaments.errors import Refusal


class TooFast(Refusal):
    status = 429


class Limit(NamedTuple):
    name: str
    times: int
    seconds: int
    message: str

    def spend(self, who: str) -> None:
        key = f"limit:{self.name}:{who}"
        try:
            used = 1 if cache.add(key, 1, self.seconds) else cache.incr(key)
        except ValueError:  # it expired between the two calls
            used = 1
        if used > self.times:
            raise TooFast(self.message)


CHAT = Limit("chat", 5, 10, "That is a lot of messages. Wait a few seconds.")
FLAGS = Limit("flags", 5, 3600, "You have flagged five games in an hour. The organisers have those.")
#: By address, which a whole hall may share.
GUEST_SEATS = Limit("guest-seats", 120, 60, "Too many games have been started from here. Try again in a minute.")
