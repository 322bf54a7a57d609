"""Commits the site to each deck before play. `static/games/replay/deal_check.js` checks the hash in the browser."""

import hashlib
import secrets


def new_salt() -> str:
    """Return a salt for one deal. Without it, a hash could be tested against guesses at the hidden cards.

    Tables that play the same deck get different salts, so their hashes do not show that the decks are the same.
    """
    return secrets.token_hex(16)


def hash_deck(salt: str, deck: str) -> str:
    """Return the SHA-256 of the salt, a space and the deck, which is written as in a deal's move."""
    return hashlib.sha256(f"{salt} {deck}".encode()).hexdigest()
