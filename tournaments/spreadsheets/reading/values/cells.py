"""Numbers, names and yes-or-no, as people write them. Each function refuses with the cause."""

import re
import unicodedata
from functools import lru_cache
from typing import TypeAlias

from core.errors import Invalid
from tournaments.spreadsheets.reading.wording import quote

#: A row's number, and its cells as text.
RawRow: TypeAlias = tuple[int, list[str]]

#: Where a spreadsheet could begin a formula: at the start of a text, or after what it may take to separate cells.
_FORMULA_STARTS = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=['" ]*[=+\-@])""")
_GUARDS = re.compile(r"""(?:^|(?<=[;\t\r\n]))'(?=['" ]*[=+\-@])""")
PAIR_SEPARATOR = re.compile(r"[&/+]|\sand\s", re.IGNORECASE)
_OUTSIDE_QUOTES = re.compile(rf'"[^"]*"|({PAIR_SEPARATOR.pattern})', re.IGNORECASE)
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")


def normalize(text: str) -> str:
    """Return a text with ordinary digits, dashes and spaces."""
    return " ".join(re.sub("[\u2010-\u2015−]", "-", unicodedata.normalize("NFKC", text[:200])).split()).lstrip("'")


@lru_cache(16384)
def comparison_key(text: str) -> str:
    """Return a text without its case, spacing and punctuation, to compare it with another."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text[:200]).casefold())


def parse_number(text: str) -> float:
    """Read a number in any usual spelling. Nothing here is a small fraction, so 1,500 and 1.500 are both 1500."""
    digits = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", normalize(text))
    if re.fullmatch(r"-?[1-9][.,]\d{3}", digits):
        digits = re.sub("[.,]", "", digits)
    elif "," in digits and "." in digits:
        digits = digits.replace(min(",.", key=digits.rindex), "")
    if not re.fullmatch(r"[-+]?\d{1,12}([.,]\d*)?(e[-+]?\d\d?)?", digits, re.IGNORECASE):
        raise Invalid(f"{quote(text)} is not a number.")
    return float(digits.replace(",", "."))


@lru_cache(4096)
def parse_whole_number(text: str, least: int = 0, most: int = 9999) -> int:
    value = parse_number(text)
    if not value.is_integer() or not least <= value <= most:
        raise Invalid(f"{quote(text)} is not a whole number from {least} to {most}.")
    return int(value)


def parse_yes_or_no(text: str) -> bool:
    word = normalize(text).casefold().rstrip(".")
    if word not in (*_YES, *_NO):
        raise Invalid(f"{quote(text)} is neither yes nor no.")
    return word in _YES


def escape_formulas(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could begin a formula in this text."""
    return _FORMULA_STARTS.sub("'", text)


def unescape_formulas(text: str) -> str:
    return _GUARDS.sub("", text) if "'" in text else text


def clean_cell(text: str) -> str:
    """Return a cell's text without the apostrophes that an export added, and without invisible characters."""
    text = re.sub("[\u200b\ufeff]", "", text).strip()
    if re.fullmatch(r"#(N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|ERROR!)", text):
        raise Invalid(f"{quote(text)} is a spreadsheet’s error.")
    return unescape_formulas(text)


def split_names(side: str) -> list[str]:
    """Return the one name on a side, or the two of a pair. A name that has "&" in it goes in double quotes."""
    if '"' not in side:
        return [name.strip() for name in PAIR_SEPARATOR.split(side)]
    cuts = [found for found in _OUTSIDE_QUOTES.finditer(side) if found[1]]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(side)]
    names = [side[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    return [name[1:-1] if re.fullmatch(r'".+"', name) else name for name in names]
