"""Validates the free text that people type: a club's About, its news, and the message with a request to join."""

import unicodedata

from core.errors import Invalid


def clean_line(text: str, limit: int, field: str) -> str:
    """Return a text as one line with single spaces, or refuse it with the reason."""
    return clean_paragraphs(" ".join(text.split()), limit, field)


def clean_paragraphs(text: str, limit: int, field: str) -> str:
    """Return a text with plain line breaks, or refuse it with the reason. A line break counts as one character."""
    text = "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
    if len(text) > limit:
        raise Invalid(f"Keep this to {limit:,} characters; it has {len(text):,}.", field)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text.replace("\n", "")):
        raise Invalid("This has a character that cannot be shown. Type it again.", field)
    return text
