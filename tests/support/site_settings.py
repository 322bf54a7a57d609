"""The settings of a real site, except that passwords are hashed cheaply. A real hash takes a third of a second."""

from allfours.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
