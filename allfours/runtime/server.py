"""Starts uvicorn, for both `allfours serve` and `allfours web`."""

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
#: The server uses the first of these limits that the system allows. Older versions of macOS refuse more than 10,240,
#: whatever they report.
OPEN_FILE_LIMITS = (65_536, 10_240)


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")


def check_database() -> None:
    """Connect once, and raise the database's own error. The pool would only report a time-out, much later."""
    try:
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    except (OperationalError, connection.Database.Error) as error:  # type: ignore[attr-defined]
        raise CommandError(f"Cannot open the database: {error}") from error


def require_redis(role: str) -> None:
    if not settings.REDIS_URL:
        raise CommandError(f"`{role}` reaches the other roles through Redis. Set REDIS_URL, or run `allfours serve`.")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # "::" must accept IPv4 as well, because the addresses that the site prints are IPv4.
    both = host == "::" and socket.has_dualstack_ipv6()
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Try another --port or --host.") from error
    # Accepted connections inherit this option. Without it, a small response can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def site_urls(host: str, listener: socket.socket) -> list[str]:
    """Return the addresses at which the site can be opened, with the best one first."""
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
        # A visible page sends its own heartbeats. Pings keep a hidden tab connected through a proxy that drops idle
        # sockets.
        ws_ping_interval=45,
        # The time-out is long because a socket that is waiting for the database reads no pong, and a reconnection would
        # add load.
        ws_ping_timeout=60,
        timeout_graceful_shutdown=3,
    )
    config.load()
    _raise_open_file_limit()
    _freeze_start_up_objects()
    # A move changes threads several times, and each time may wait this long for a thread that is rendering a page.
    sys.setswitchinterval(0.0003)
    # uvicorn raises the signal again once it has stopped, and SIGTERM would then end the process on the spot.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logger.info("Listening on %s port %s.", *listener.getsockname()[:2])
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    threads.close_pools()
    logger.info("Stopped listening.")


def _raise_open_file_limit() -> None:
    """Allow many sockets. A process starts with room for 256 files on macOS, and 1,024 on most Linux systems."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in OPEN_FILE_LIMITS:
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            with contextlib.suppress(ValueError, OSError):
                if 0 <= soft < allowed:
                    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
                return


def _freeze_start_up_objects() -> None:
    """Hide the objects loaded at start-up from the garbage collector, because a collection pauses every table."""
    gc.collect()
    gc.freeze()
    # Nearly everything that a move allocates is freed at once, so Python's usual threshold of 700 finds little.
    # A full collection walks every socket's objects, which takes tens of milliseconds, so those are made rare.
    gc.set_threshold(5000, 10, 100)
