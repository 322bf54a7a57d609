"""The `allfours` command, which reaches every Django command."""

import argparse
import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from allfours import environment

WEB_SERVERS = ("serve", "web")


def main() -> None:
    # Loading Django makes many objects and little garbage. At the usual rate, searching it is a sixth of start-up.
    # A web server keeps this rate too, because every table stands still during a search.
    gc.set_threshold(10_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "allfours.settings")
    _pass_arguments_to_settings(sys.argv[1:])
    try:
        execute_from_command_line(["allfours", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except Exception as error:
        # Imported only now, because most commands would otherwise pay for loading every driver.
        from core import service_errors

        if service := service_errors.failed_service(error):
            sys.exit(
                f"{service_errors.describe_failure(service)}, so the command stopped: {' '.join(str(error).split())}"
            )
        raise
    finally:
        # This skips the slow search at exit. A server needs it, to close the connections that its threads left.
        if os.environ.get(environment.COMMAND) not in WEB_SERVERS:
            gc.freeze()


def _pass_arguments_to_settings(arguments: list[str]) -> None:
    """Settings load before a command reads its arguments, and these few decide what the settings are."""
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
