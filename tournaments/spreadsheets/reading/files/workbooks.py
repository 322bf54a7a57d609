"""Reads XLSX, XLS and ODS workbooks in a child process.

The calamine library lays a sheet out as a full rectangle, and aborts its process if that does not fit in memory. One
stray cell far from the table can need gigabytes, so calamine never runs in the site's own process.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import timedelta

from core.errors import Invalid
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.files.error_cells import find_error_cells
from tournaments.spreadsheets.reading.values.cells import RawRow

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_MEMORY = 1536 * limits.MEGABYTE
_MAX_SECONDS = 45
_DAMAGED = "This is not a workbook that can be read. Open it and save it again, as XLSX, ODS or CSV."
_STRAY = "This workbook is too large to read. Look for a stray cell far outside the table, or save the sheet as CSV."


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def check_unpacked_size(content: bytes) -> None:
    if not content.startswith(_ZIP):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise Invalid(_DAMAGED, "file") from error
    if size > limits.MAX_UNPACKED_BYTES:
        megabytes = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
        raise Invalid(f"This workbook unpacks to more than the limit of {megabytes} MB. Save the sheet as CSV.", "file")


def read_workbook(content: bytes) -> dict[str, list[RawRow]]:
    """Return the non-empty rows of each visible sheet, by sheet name."""
    try:
        command = [sys.executable, "-m", __name__]
        child = subprocess.run(command, input=content, capture_output=True, timeout=_MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise Invalid(_STRAY, "file") from error
    if child.returncode:
        raise Invalid(_STRAY if re.search(rb"(?i)memory|cell limit", child.stderr) else _DAMAGED, "file")
    sheets: dict[str, list[RawRow]] = {}
    for line in io.BytesIO(child.stdout):
        match json.loads(line):
            case {"refused": message}:
                raise Invalid(message, "file")
            case {"sheet": name}:
                rows = sheets[name] = []
            case [number, cells]:
                rows.append((number, list(map(sys.intern, cells))))
    return sheets


def _write_rows(content: bytes) -> None:
    """Print the workbook as lines of JSON for `read_workbook`. This runs in the child process."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError as error:
        raise Invalid("This workbook has a password. Save a copy without one.") from error
    rows, cells, errors = 0, 0, find_error_cells(content) if content.startswith(_ZIP) else {}
    for metadata in workbook.sheets_metadata:
        if metadata.visible != SheetVisibleEnum.Visible or metadata.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(metadata.name)
        if sheet.start is None:
            continue
        cells += sheet.height * (sheet.total_width + 1)
        if cells > limits.MAX_CELLS:
            raise Invalid(_STRAY)
        print(json.dumps({"sheet": metadata.name}))
        # iter_rows() begins at the first row of the sheet, but at the first column that is used.
        margin = [""] * sheet.start[1]
        for number, row in enumerate(sheet.iter_rows(), 1):
            texts = margin + [_cell_text(value) for value in row]
            for column, error_text in errors.get((metadata.name, number), {}).items():
                texts += [""] * (column - len(texts))
                texts[column - 1] = error_text
            if any(texts):
                rows += 1
                limits.check_rows(rows - limits.TOP_ROWS)
                print(json.dumps([number, texts]))


def _cell_text(value: object) -> str:
    """Return a cell as text, with dates and times in ISO form."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, timedelta):
        minutes = round(value.total_seconds() / 60)
        return f"{minutes // 60}:{minutes % 60:02}:00"
    return str(value).strip()


def _main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY, _MAX_MEMORY))
    try:
        _write_rows(sys.stdin.buffer.read())
    except Invalid as refusal:
        print(json.dumps({"refused": refusal.message}))


if __name__ == "__main__":
    _main()
