"""The web server, as `serve` and `web` both run it."""

import contextlib
import gc
import logging
import signal
import socket
import sys
from argparse import ArgumentParser

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.db import OperationalError, connection

from allfours import environment
from core.sockets import threads

logger = logging.getLogger(__name__)

MAX_SOCKET_MESSAGE = 4096
#: The first that the system allows is used. Older versions of macOS refuse more than the second, whatever they report.
OPEN_FILE_LIMITS = (65_536, 10_240)


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")


def check_database() -> None:
    """Fail with the database's own reason. A pool would only report, half a minute later, that it timed out."""
    try:
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    except (OperationalError, connection.Database.Error) as error:  # type: ignore[attr-defined]
        raise CommandError(f"Cannot open the database: {error}") from error


def require_redis(role: str) -> None:
    if not settings.REDIS_URL:
        raise CommandError(f"`{role}` reaches the other roles through Redis. Set REDIS_URL, or run `allfours serve`.")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # "::" means every address, and the IPv4 ones are those that the site announces.
    both = host == "::" and socket.has_dualstack_ipv6()
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Try another --port or --host.") from error
    # Connections inherit this. Without it, small answers wait 40 ms for the last one to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def site_urls(host: str, listener: socket.socket) -> list[str]:
    """Where the site can be opened, the best address first."""
    port = listener.getsockname()[1]
    direct = [f"http://{address}:{port}" for address in environment.addresses(host)]
    return [settings.SITE_URL] if settings.SITE_URL else direct


def run(listener: socket.socket) -> None:
    """Serve until interrupted or terminated, then return so that the caller can clean up."""
    config = uvicorn.Config(
        "allfours.asgi:application",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,  # `BehindProxies` reads them
        ws="websockets-sansio",
        ws_max_size=MAX_SOCKET_MESSAGE,
        # Deflate adds more than half again to each socket's memory, and frames are small.
        ws_per_message_deflate=False,
        # Pages send heartbeats of their own. This is for a hidden tab, behind a proxy that drops a silent minute.
        ws_ping_interval=45,
        # A socket that is waiting for the database reads no pong, and to drop it then would only add to the load.
        ws_ping_timeout=60,
        timeout_graceful_shutdown=3,
    )
    config.load()
    _raise_open_file_limit()
    _spare_the_collector()
    # uvicorn raises the signal again once it has stopped, and SIGTERM would then end the process on the spot.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logger.info("Listening on %s port %s.", *listener.getsockname()[:2])
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    threads.crew.dismiss()
    logger.info("Stopped listening.")


def _raise_open_file_limit() -> None:
    """Each open page is a socket. A process starts with room for 256 on macOS, and 1,024 on most of Linux."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in OPEN_FILE_LIMITS:
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            with contextlib.suppress(ValueError, OSError):
                if 0 <= soft < allowed:
                    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
                return


def _spare_the_collector() -> None:
    """Every table stands still while Python looks for garbage, so it skips what start-up has loaded."""
    gc.collect()
    gc.freeze()
