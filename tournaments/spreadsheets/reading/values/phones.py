"""Recovers a phone number from a cell that a spreadsheet has treated as a quantity."""

import re
from decimal import Decimal
from typing import NamedTuple

from core.errors import Invalid
from tournaments.spreadsheets.reading.values.cells import clean_cell, normalize_text
from tournaments.spreadsheets.reading.wording import quote

_KEPT_AS_TEXT = re.compile(r"""'(.+)|="(.+)\"""")
_SCIENTIFIC = re.compile(r"([1-9](?:[.,]\d+)?)E\+?(\d\d?)", re.IGNORECASE)
_QUANTITY = re.compile(r"([1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9](?:[. ]\d{3}){3})(?:[.,]00?)?")


class PhoneCell(NamedTuple):
    text: str
    #: True if the cell is a plain quantity, so that a spreadsheet may have dropped a 0 or a + from its front.
    is_quantity: bool


def read_phone_cell(cell: str) -> PhoneCell:
    """Return the text of a phone number's cell, or refuse a number whose last digits a spreadsheet has rounded away."""
    if marked := _KEPT_AS_TEXT.fullmatch(cell.strip()):
        return PhoneCell(marked[1] or marked[2], is_quantity=False)
    text = normalize_text(clean_cell(cell))
    if parts := _SCIENTIFIC.fullmatch(text):
        value = Decimal(f"{parts[1].replace(',', '.')}E{parts[2]}")
        if len(value.as_tuple().digits) <= int(parts[2]) or value != int(value):
            raise Invalid(f"a spreadsheet has shortened a number to {quote(text)}. Format the column as text.")
        return PhoneCell(str(int(value)), is_quantity=True)
    if parts := _QUANTITY.fullmatch(text):
        return PhoneCell(re.sub(r"\D", "", parts[1]), is_quantity=True)
    return PhoneCell(text, is_quantity=False)
