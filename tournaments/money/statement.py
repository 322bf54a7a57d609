"""Gathers a pot's balances, payments and prizes, for the treasurer's pages, spreadsheet and API route."""

from functools import cached_property

from tournaments.clubs.namesakes import labels
from tournaments.models import Payment, Pot
from tournaments.models.collation import sort_key
from tournaments.money import payments, pots
from tournaments.money.balances import Balance, list_balances
from tournaments.money.prize_table import Split
from tournaments.money.prizes import PrizeSheet, build_prize_sheet


class Statement:
    def __init__(self, pot: Pot) -> None:
        self.pot, self.currency = pot, pots.currency_of(pot)

    @cached_property
    def balances(self) -> list[tuple[str, Balance]]:
        """Each balance with a label that tells namesakes apart, in order of label."""
        balances = list_balances(self.pot)
        labelled = zip(labels(balance.subject for balance in balances), balances, strict=True)
        return sorted(labelled, key=lambda row: sort_key(row[0]))

    @cached_property
    def payments(self) -> list[tuple[str, Payment]]:
        """Each payment with the names of its payers, oldest first. Those that were taken back are included."""
        return [(payments.payer_names(each), each) for each in payments.with_payers(self.pot.payments.all())]

    @cached_property
    def split(self) -> Split:
        return pots.prize_table_of(self.pot).split(sum(balance.paid for _, balance in self.balances))

    @cached_property
    def prize_sheet(self) -> PrizeSheet:
        return build_prize_sheet(self.pot.owner)

    @property
    def owed(self) -> int:
        return sum(balance.owes for _, balance in self.balances)

    @property
    def summary(self) -> list[tuple[str, int]]:
        """Return the lines that lead from the money received to the prizes. Optional lines are left out if nil."""
        split, unclaimed = self.split, self.prize_sheet.unclaimed
        optional = [
            ("Kept by the club", split.kept),
            ("Added by the club", split.added),
            ("Prizes", sum(split.prizes.values()) - unclaimed),
            ("Not given out", split.left + unclaimed),
            ("Short of the fixed prizes", split.short),
        ]
        return [("Received", split.received), *(line for line in optional if line[1]), ("Still owed", self.owed)]
