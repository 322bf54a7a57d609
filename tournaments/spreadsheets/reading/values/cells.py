"""Parses numbers, names and yes-or-no cells as people write them. A parser raises `Invalid` with the cause."""

import re
import unicodedata
from functools import lru_cache
from typing import TypeAlias

from core.errors import Invalid
from tournaments.spreadsheets.reading.wording import quote

#: A row's number in the sheet, and its cells as text.
RawRow: TypeAlias = tuple[int, list[str]]

#: A spreadsheet can start a formula at the start of a text, or after a character that it may treat as a separator.
_FORMULA_STARTS = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=['" ]*[=+\-@])""")
_FORMULA_ESCAPES = re.compile(r"""(?:^|(?<=[;\t\r\n]))'(?=['" ]*[=+\-@])""")
PAIR_SEPARATOR = re.compile(r"[&/+]|\sand\s", re.IGNORECASE)
_OUTSIDE_QUOTES = re.compile(rf'"[^"]*"|({PAIR_SEPARATOR.pattern})', re.IGNORECASE)
_DASHES = re.compile("[\u2010-\u2015−]")
_ERROR_VALUES = {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")


def normalize_text(text: str) -> str:
    """Return a text with its digits, dashes and spaces in their ordinary forms."""
    text = text[:200] if text.isascii() else _DASHES.sub("-", unicodedata.normalize("NFKC", text[:200]))
    return " ".join(text.split()).lstrip("'")


@lru_cache(16384)
def text_key(text: str) -> str:
    """Return a text without its case, spacing and punctuation, for comparing with other texts."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text[:200]).casefold())


def parse_number(text: str) -> float:
    """Parse a number in any usual format. No field holds small fractions, so 1,500 and 1.500 are both 1500."""
    digits = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", normalize_text(text))
    # A spreadsheet's accounting format shows a score of -3 as (3).
    digits = re.sub(r"^\((\d{1,3})\)$", r"-\1", digits)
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
    word = normalize_text(text).casefold().rstrip(".")
    if word not in (*_YES, *_NO):
        raise Invalid(f"{quote(text)} is neither yes nor no.")
    return word in _YES


def escape_formulas(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could begin a formula in this text."""
    return _FORMULA_STARTS.sub("'", text)


def unescape_formulas(text: str) -> str:
    return _FORMULA_ESCAPES.sub("", text) if "'" in text else text


def clean_cell(text: str) -> str:
    """Return a cell's text without the apostrophes that an export added, and without invisible characters."""
    text = text.replace("\u200b", "").replace("\ufeff", "").strip()
    if text in _ERROR_VALUES:
        raise Invalid(f"{quote(text)} is a spreadsheet’s error.")
    return unescape_formulas(text)


def split_names(side: str) -> list[str]:
    """Return the one name in a side's cell, or a pair's two names. A name in double quotes is never split."""
    if '"' not in side:
        return [name.strip() for name in PAIR_SEPARATOR.split(side)]
    cuts = [cut for cut in _OUTSIDE_QUOTES.finditer(side) if cut[1]]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(side)]
    names = [side[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    return [name[1:-1] if re.fullmatch(r'".+"', name) else name for name in names]


def is_full_name(text: str) -> bool:
    words = re.split(r"[\s,&/]+", text)
    return 1 < len(words) < 7 and all(map(_is_name_word, (words[0], words[-1])))


def is_single_name(text: str) -> bool:
    """Return whether a text could be a one-word name. Up to three capitals, such as "USA", are a code."""
    return (len(text) > 3 or not text.isupper()) and _is_name_word(text)


def _is_name_word(word: str) -> bool:
    return word[:1].isupper() and bool(re.fullmatch(r"[^\W\d_]+([-'’.][^\W\d_]*)*", word))
