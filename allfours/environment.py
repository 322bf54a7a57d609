"""Finds what the settings need from the machine: the data folder, the secret key and the host's addresses."""

import hashlib
import os
import secrets
import socket
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from tournaments.clubs import network

# `allfours.cli` sets these environment variables for the settings to read. They are not for operators.
COMMAND = "_ALLFOURS_COMMAND"
LISTEN_ON = "_ALLFOURS_LISTEN_ON"
DEMO = "_ALLFOURS_DEMO"

EVERY_ADDRESS = ("0.0.0.0", "::")


def data_dir() -> Path:
    """Return the folder for the database file and the secret key, creating it if need be."""
    default = platformdirs.user_data_path("allfours-demo" if os.environ.get(DEMO) else "allfours", appauthor=False)
    folder = Path(os.environ.get("ALLFOURS_DATA_DIR") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"ALLFOURS_DATA_DIR: cannot use {folder}: {error.strerror}.") from error
    return folder


def secret_key(folder: Path) -> str:
    """Return the site's secret key, creating it on first use. Processes that start together all get the same key."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        try:
            os.link(draft.name, path)
        except OSError:
            # Another process was first, or this file system has no hard links.
            if not path.exists():
                Path(draft.name).replace(path)
        Path(draft.name).unlink(missing_ok=True)
    return path.read_text().strip()


def addresses(listen_on: str) -> list[str]:
    """Return the hosts at which a server listening on `listen_on` can be reached, in the form that a URL uses."""
    if listen_on not in EVERY_ADDRESS:
        return [f"[{listen_on}]" if ":" in listen_on else listen_on] if listen_on else []
    return [each.host for each in network.own_addresses()]


def host_names(listen_on: str) -> list[str]:
    name = socket.gethostname().lower()
    return [name, f"{name}.local"] if listen_on in EVERY_ADDRESS else []


def fingerprint(folder: Path) -> str:
    """Return a short digest of the contents of every file in a folder."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:10]
