def format_count(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def make_printable(text: str) -> str:
    """Replace the characters that cannot be shown, or that a database would refuse."""
    return "".join(each if each.isprintable() or each.isspace() else "\N{REPLACEMENT CHARACTER}" for each in text)


def shorten(text: str, most: int = 60) -> str:
    """Return a cell's text, fit to be shown."""
    shown = make_printable(" ".join(text[:500].split()))
    return shown if len(shown) <= most else f"{shown[: most - 1]}…"


def quote(text: str) -> str:
    return f"“{shorten(text)}”"
