"""Builds the statement of an event's or a season's money as one table, whose first column names each row's section."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from tournaments.models import Pot
from tournaments.money.statement import Statement
from tournaments.spreadsheets.exporting.file_formats import CellValue, ExportTable

_AMOUNTS = ("amount", "due", "paid", "owes")
_HEADINGS = ("section", "name", "details", "date", *_AMOUNTS, "currency")


def statement_table(pot: Pot) -> ExportTable:
    statement = Statement(pot)

    def cells(row: dict[str, CellValue]) -> list[CellValue]:
        amounts = {name: value for name in _AMOUNTS if isinstance(value := row.get(name), int)}
        row |= {name: statement.currency.to_decimal(value) for name, value in amounts.items()}
        return [*map(row.get, _HEADINGS[:-1]), pot.currency_code]

    return ExportTable("Statement", _HEADINGS, map(cells, _rows(statement)))


def _rows(statement: Statement) -> Iterator[dict[str, CellValue]]:
    for name, total in statement.summary:
        yield {"section": "total", "name": name, "amount": total}
    for name, balance in statement.balances:
        # What an entry has overpaid shows as a negative debt, so that due less paid is what it owes in every row.
        figures = {"due": balance.due, "paid": balance.paid, "owes": balance.due - balance.paid}
        yield {"section": "fee", "name": name, "details": balance.status, **figures}
    zone = ZoneInfo(statement.pot.owner.time_zone)
    for name, payment in statement.payments:
        section, day = "taken back" if payment.taken_back_at else payment.kind, payment.recorded_at.astimezone(zone)
        yield {"section": section, "name": name, "details": payment.note, "date": day, "amount": payment.amount}
    for part in statement.prize_sheet.parts:
        for prize in (prize for prize in part.prizes if prize.amount):
            details = ", ".join(filter(None, [part.name, prize.title, "shared" * prize.is_shared]))
            name = prize.winner.name if prize.winner else ""
            yield {
                "section": "prize" if name else "prize not won",
                "name": name,
                "details": details,
                "amount": prize.amount,
            }
