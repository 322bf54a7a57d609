"""The `allfours` command, which reaches every Django command."""

import argparse
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from allfours import environment


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "allfours.settings")
    _pass_arguments_to_settings(sys.argv[1:])
    try:
        execute_from_command_line(["allfours", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def _pass_arguments_to_settings(arguments: list[str]) -> None:
    """Settings load before a command reads its arguments, and these few decide what the settings are."""
    if not arguments:
        return
    os.environ[environment.COMMAND] = arguments[0]
    if arguments[0] in ("serve", "web"):
        parser = argparse.ArgumentParser(prog=f"allfours {arguments[0]}", add_help=False)
        parser.add_argument("--host", default="")
        parser.add_argument("--demo", action="store_true")
        options, _ = parser.parse_known_args(arguments[1:])
        os.environ[environment.LISTEN_ON] = options.host
        os.environ[environment.DEMO] = "1" if options.demo else ""
