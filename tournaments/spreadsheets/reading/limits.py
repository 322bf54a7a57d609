from core.errors import Invalid

MEGABYTE = 1024 * 1024
MAX_BYTES = 20 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_ROWS = 200_000
MAX_CELLS = 5_000_000
#: The headings are looked for in this many rows at the top of a sheet.
TOP_ROWS = 50
MAX_COLUMNS = 256


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Invalid(f"This file is larger than the limit of {MAX_BYTES // MEGABYTE} MB. Split it into parts.", "file")


def check_rows(rows: int, cells: int = 0) -> None:
    if rows > MAX_ROWS:
        raise Invalid(f"This file has more rows than the limit of {MAX_ROWS:,}. Split it into parts.", "file")
    if cells > MAX_CELLS:
        raise Invalid(f"This file has more cells than the limit of {MAX_CELLS:,}. Delete unneeded columns.", "file")
