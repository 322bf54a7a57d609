"""The entry point of the `allfours` command, which runs any Django management command."""

import argparse
import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from allfours import environment
from core import service_errors

WEB_SERVERS = ("serve", "web")


def main() -> None:
    # Loading Django creates many objects and little garbage, so at the default threshold the garbage collector takes a
    # sixth of start-up. A web server keeps the higher threshold, because a collection pauses every table.
    gc.set_threshold(10_000)
    if sys.argv[1:2] == ["import"]:
        # An import keeps nearly every object until it exits, so there is no use in walking the older ones again.
        gc.set_threshold(10_000, 1000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "allfours.settings")
    _pass_arguments_to_settings(sys.argv[1:])
    try:
        execute_from_command_line(["allfours", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except Exception as error:
        if service := service_errors.failed_service(error):
            sys.exit(
                f"{service_errors.describe_failure(service)}, so the command stopped: {' '.join(str(error).split())}"
            )
        raise
    finally:
        # Freezing skips the slow garbage collection at exit. A server needs that collection, because it closes the
        # database connections that the server's threads left open.
        if os.environ.get(environment.COMMAND) not in WEB_SERVERS:
            gc.freeze()


def _pass_arguments_to_settings(arguments: list[str]) -> None:
    """Put the arguments that affect the settings in the environment, since the settings load before the command."""
    if not arguments:
        return
    os.environ[environment.COMMAND] = arguments[0]
    if arguments[0] in WEB_SERVERS:
        parser = argparse.ArgumentParser(prog=f"allfours {arguments[0]}", add_help=False)
        parser.add_argument("--host", default="")
        parser.add_argument("--demo", action="store_true")
        options, _ = parser.parse_known_args(arguments[1:])
        os.environ[environment.LISTEN_ON] = options.host
        os.environ[environment.DEMO] = "1" if options.demo else ""
