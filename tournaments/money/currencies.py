"""Currencies, and how their amounts are shown. An amount is always a whole number of minor units, such as pence."""

from decimal import Decimal
from functools import cache
from typing import NamedTuple

from babel import localedata, numbers
from babel.core import get_global

from core.errors import Invalid

#: The largest amount that can be typed, in whole units such as pounds.
MAX_AMOUNT = 1_000_000_000


class Currency(NamedTuple):
    code: str
    decimals: int

    @property
    def symbol(self) -> str:
        """The symbol that English speakers use where the currency is spent, such as "$" for TTD."""
        at_home = f"en_{self.code[:2]}"
        return numbers.get_currency_symbol(self.code, at_home if localedata.exists(at_home) else "en")

    def format(self, amount: int) -> str:
        """Return text such as "£1,250.50", "¥500" or "KWD 1.250"."""
        symbol = self.symbol
        gap = "\N{NO-BREAK SPACE}" if symbol[-1].isalpha() else ""
        return f"{'−' if amount < 0 else ''}{symbol}{gap}{self.to_decimal(abs(amount)):,}"

    def to_decimal(self, amount: int) -> Decimal:
        return Decimal(amount).scaleb(-self.decimals)

    def from_decimal(self, number: Decimal, field: str) -> int:
        """Return a number of whole units as minor units. Refuse it if that would need rounding."""
        if not 0 <= number <= MAX_AMOUNT:
            raise Invalid(f"Give an amount from 0 to {MAX_AMOUNT:,}.", field)
        amount = number.scaleb(self.decimals)
        if amount != amount.to_integral_value():
            raise Invalid(f"An amount in {self.code} has {self.decimals or 'no'} decimal places.", field)
        return int(amount)


@cache
def currency_names() -> dict[str, str]:
    """Return the name of each currency that is in use, by its code and in order of name."""
    places = get_global("territory_currencies")
    codes = {code for place in places for code in numbers.get_territory_currencies(place)}
    names = {code: numbers.get_currency_name(code, locale="en") for code in codes}
    return dict(sorted(names.items(), key=lambda item: item[1]))


def find_currency(code: str) -> Currency:
    if code not in currency_names():
        raise Invalid("Give a currency by its three-letter code, such as GBP, TTD or USD.", "currency")
    return Currency(code, numbers.get_currency_precision(code))


def local_currency_code(time_zone: str) -> str:
    """Return the code of the currency that is spent in a time zone, or "" if the zone belongs to no country."""
    place = get_global("zone_territories").get(get_global("zone_aliases").get(time_zone, time_zone))
    return next(iter(numbers.get_territory_currencies(place)), "") if place else ""
