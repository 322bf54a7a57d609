"""The settings of a real site, with cheap password hashes, only two deals a day and no real push service."""

from allfours.settings import *  # noqa: F403

# A real hash takes a third of a second.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
PUSH_SERVICES = ["127.0.0.1:*"]
DAILY_DEALS = 2
