"""Formats counts and cell text for the messages of an import."""


def format_count(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def make_printable(text: str) -> str:
    """Replace the characters that cannot be shown, or that a database would refuse."""
    return "".join(char if char.isprintable() or char.isspace() else "\N{REPLACEMENT CHARACTER}" for char in text)


def shorten(text: str, limit: int = 60) -> str:
    """Return a cell's text for a message: printable, on one line, and at most `limit` characters long."""
    printable = make_printable(" ".join(text[:500].split()))
    return printable if len(printable) <= limit else f"{printable[: limit - 1]}…"


def quote(text: str) -> str:
    return f"“{shorten(text)}”"
