"""Reads amounts and percentages as people type them. It asks, and never guesses, where one has two meanings."""

import re
import unicodedata
from decimal import Decimal

from babel import numbers

from core.errors import Invalid
from tournaments.money.currencies import Currency
from tournaments.money.prize_table import WHOLE, Portion

MAX_LENGTH = 30

_PARTS = re.compile(r"(?P<before>[^0-9]*?) ?(?P<number>[.,]?[0-9][0-9.,' ]*?)(?:[.,]-?)? ?(?P<after>[^0-9]*)")
#: Thousands, as most of the world groups them and as India does: 1,000,000 and 10,00,000.
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,' ])(?:[0-9]{2,3}\1)*[0-9]{3}")
_PERCENTAGE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?%")


def parse_amount(text: str, currency: Currency, field: str = "amount") -> int:
    """Return the minor units in text such as "£5", "5,50", "1,000" or "50p"."""
    parts = _PARTS.fullmatch(_tidy(text))
    if parts is None:
        raise _unreadable(currency, field)
    before, after = parts["before"], parts["after"]
    if set(before) & set("-−–("):
        raise Invalid("An amount cannot be negative.", field)
    number = _read_number(parts["number"], currency, field)
    if not before and after.casefold() in _minor_units(currency):
        if number != number.to_integral_value():
            raise _unreadable(currency, field)
        return currency.from_decimal(number / 100, field)
    for mark in filter(None, (before, after)):
        if mark.casefold() not in _own_marks(currency):
            raise Invalid(f"Amounts here are in {currency.code}, so leave out “{mark}”.", field)
    return currency.from_decimal(number, field)


def parse_portion(text: str, currency: Currency, field: str) -> Portion:
    """Read an amount or, if the text has a per cent sign, a percentage."""
    if "%" not in (text := _tidy(text)):
        return Portion(parse_amount(text, currency, field))
    found = _PERCENTAGE.fullmatch(text)
    if found is None or (hundredths := int(Decimal(found[1].replace(",", ".")) * 100)) > WHOLE:
        raise Invalid("Give a percentage of up to 100, with at most two decimal places, such as 12.5%.", field)
    return Portion(hundredths, is_percentage=True)


def format_portion(portion: Portion, currency: Currency) -> str:
    return f"{portion.percent:f}%" if portion.is_percentage else currency.format(portion.value)


def as_typed(portion: Portion, currency: Currency) -> str:
    """Return text for a form's field, with no symbol, so that it still reads if the currency is changed."""
    if portion.is_percentage or not portion.value:
        return format_portion(portion, currency) if portion.value else ""
    return str(currency.to_decimal(portion.value))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())


def _read_number(text: str, currency: Currency, field: str) -> Decimal:
    digits = re.sub(r"[^0-9]", "", text)
    if _GROUPED.fullmatch(text):
        has_one_mark = len(text) == len(digits) + 1
        # A point is this site's own decimal mark, so "1.250" is a fraction wherever a currency has three decimals.
        if has_one_mark and (text[-4], currency.decimals) == (".", 3):
            return Decimal(text)
        if has_one_mark and (text[-4], currency.decimals) in ((",", 3), (".", 2)):
            small = text.replace(",", ".")[: len(text) - 3 + currency.decimals]
            raise Invalid(f"“{text}” can be read in two ways. Type {digits} or {small}, whichever you mean.", field)
        return Decimal(digits)
    found = re.fullmatch(r"(.*?)(?:([.,])([0-9]+))?", text)
    assert found is not None
    whole, mark, fraction = found.groups("")
    grouped = _GROUPED.fullmatch(whole)
    if not (re.fullmatch(r"[0-9]*", whole) or (grouped and grouped[1] != mark)):
        raise _unreadable(currency, field)
    return Decimal(f"{digits.removesuffix(fraction) or 0}.{fraction}")


def _own_marks(currency: Currency) -> set[str]:
    """Return the ways in which people mark an amount in this currency, such as "TTD", "TT$" and "$"."""
    symbol = currency.symbol
    marks = {currency.code, symbol, symbol[-1], currency.code[:2] + symbol[-1]}
    return {_tidy(mark).casefold() for mark in (*marks, numbers.get_currency_symbol(currency.code, "en"))}


def _minor_units(currency: Currency) -> tuple[str, ...]:
    return ("p",) if currency.code == "GBP" else ("c", "¢") if currency.symbol[-1] in "$€" else ()


def _unreadable(currency: Currency, field: str) -> Invalid:
    return Invalid(f"Give an amount in figures, such as {currency.format(550)}.", field)
