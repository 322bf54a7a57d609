"""Tests that a workbook's error cells, such as #N/A, are not read as blank."""

import io
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

from tournaments.spreadsheets.reading.files.workbooks import read_workbook

ROWS = [["name", "rating"], ["Ann Lee", "1600"], ["Bo King", "#N/A"]]


def test_an_error_is_read_though_a_far_cell_has_a_format():
    book, content = Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.active["XFD1048576"].font = Font(bold=True)
    book.save(content)
    assert read_workbook(content.getvalue()) == {"Sheet": list(enumerate(ROWS, 1))}


def test_an_error_is_read_in_a_file_that_libreoffice_saved():
    content = (Path(__file__).parent / "files" / "error-cell.ods").read_bytes()
    assert read_workbook(content) == {"Sheet": list(enumerate(ROWS, 1))}
