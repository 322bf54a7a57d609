"""The rate limits of live play. docs/security.md lists them."""

from core.rate_limits import RateLimit

CHAT = RateLimit("chat", 5, 10, "That is a lot of messages. Wait a few seconds.")
FLAGS = RateLimit(
    "flags", 5, 3600, "You have flagged five games in an hour. The organisers have been told. Try again later."
)
NEW_TABLES = RateLimit("tables", 60, 60, "You have started too many games. Try again in a minute.")
CHALLENGES = RateLimit("challenges", 20, 3600, "You have sent twenty challenges in an hour. Try again later.")
SEEK_CHECKS = RateLimit("seek-checks", 120, 60, "This search is open in too many tabs. Close the others.")
HINTS = RateLimit("hints", 30, 60, "That is a lot of hints. Wait a few seconds.")
REVIEWS = RateLimit("reviews", 60, 3600, "That is a lot of reviews for one hour. Try again later.")
#: This limit is counted by network address, so it leaves room for a whole hall on one connection.
GUEST_SEATS = RateLimit("guest-seats", 120, 60, "Too many games have been started from here. Try again in a minute.")
