"""Finds the cells of a workbook that hold an error such as #N/A, which calamine reads as blank."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import IO
from xml.etree.ElementTree import iterparse

from tournaments.spreadsheets.reading import limits

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"

#: An error cell is a sheet's name, a row and a column (both counted from 1), and the error's text.
_Cell = tuple[str, int, int, str]


def find_error_cells(content: bytes) -> dict[tuple[str, int], dict[int, str]]:
    """Return each error's text by sheet and row, then by column. The XML is parsed only if it contains an error."""
    errors: dict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if "content.xml" in names and b'value-type="error"' in archive.read("content.xml"):
            cells = _find_in_ods(archive.open("content.xml"))
        elif any(b' t="e"' in archive.read(name) for name in names if name.startswith("xl/worksheets/")):
            cells = _find_in_xlsx(content)
        else:
            return {}
        for sheet, row, column, text in islice(cells, limits.MAX_CELLS):
            errors[sheet, row][column] = text
    return errors


def _find_in_xlsx(content: bytes) -> Iterator[_Cell]:
    from openpyxl import load_workbook

    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True):
        # Without this call, every row is padded out to the furthest cell that has any formatting.
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "e"):
            yield sheet.title, cell.row or 0, cell.column or 1, str(cell.value)


def _find_in_ods(xml: IO[bytes]) -> Iterator[_Cell]:
    sheet, row, column, height = "", 1, 1, 1
    for event, element in iterparse(xml, ("start", "end")):
        match event, element.tag.removeprefix(_TABLE):
            case "start", "table":
                sheet, row = element.get(f"{_TABLE}name", ""), 1
            case "start", "table-row":
                column, height = 1, int(element.get(f"{_TABLE}number-rows-repeated", 1))
            case "end", "table-row":
                row += height
                element.clear()
            case "end", "table-cell" | "covered-table-cell":
                width = int(element.get(f"{_TABLE}number-columns-repeated", 1))
                if element.get(_VALUE_TYPE) == "error":
                    text = "".join(element.itertext()).strip()
                    for down, across in product(range(min(height, limits.MAX_ROWS)), range(min(width, 16384))):
                        yield sheet, row + down, column + across, text if text.startswith("#") else "#ERROR!"
                column += width
