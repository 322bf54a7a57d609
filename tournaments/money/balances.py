"""Works out who has paid and who still owes, from the fee, the entries and the payments. No balance is stored."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from django.db.models import Q, QuerySet

from core.errors import NotFound
from core.stale_pages import fingerprint
from tournaments.models import Entry, PaymentShare, Player, Pot, Single, Team
from tournaments.money.pots import entered_competitions

Payer: TypeAlias = Player | Team


class Totals:
    """What each payer's standing shares of a pot's payments add up to."""

    def __init__(self, shares: QuerySet[PaymentShare]) -> None:
        #: `paid` is what was received less what was `refunded`.
        self.paid, self.refunded, self.waived = Counter[Payer](), Counter[Payer](), Counter[Payer]()
        for share in shares.select_related("payment", "player", "team"):
            # A payment that was taken back counts as nothing, but still lists its payer.
            amount = 0 if share.payment.taken_back_at else share.amount
            (self.waived if share.payment.is_waiver else self.paid)[share.payer] += amount
            self.refunded[share.payer] -= min(amount, 0)


@dataclass
class Balance:
    """The money of an entry, or of a player or a team that is in no entry."""

    subject: Entry | Payer
    #: Those whose payments count here: an entry's team, if it has one, and then its players.
    payers: list[Payer]
    totals: Totals
    #: The fee for taking part, and whether it is being asked for. It is not asked of those who are not playing.
    fee: int = 0
    is_charged: bool = False
    status: str = ""

    def __str__(self) -> str:
        return str(self.subject)

    @property
    def key(self) -> str:
        return key_of(self.subject)

    @property
    def paid(self) -> int:
        return sum(self.totals.paid[payer] for payer in self.payers)

    @property
    def waived(self) -> int:
        return sum(self.totals.waived[payer] for payer in self.payers)

    @property
    def unpaid(self) -> int:
        """What it would take to settle the fee, whether or not the fee is being asked for."""
        return max(self.fee - self.waived - self.paid, 0)

    @property
    def due(self) -> int:
        return max(self.fee - self.waived, 0) if self.is_charged else 0

    @property
    def owes(self) -> int:
        return max(self.due - self.paid, 0)

    @property
    def credit(self) -> int:
        """What has been paid beyond what is due. It stays in the pot unless it is refunded."""
        return max(self.paid - self.due, 0)

    @property
    def is_settled(self) -> bool:
        return not self.unpaid

    @property
    def seen(self) -> str:
        return fingerprint(list(map(key_of, self.payers)), self.fee, self.paid, self.waived)


def key_of(subject: Entry | Payer) -> str:
    """Return a name for use in addresses and forms, such as "entry-12"."""
    return f"{subject._meta.model_name}-{subject.pk}"


def list_balances(pot: Pot) -> list[Balance]:
    """Return every balance, in a fixed number of queries. Each payer is in one, so they add up to all that was paid."""
    totals = Totals(PaymentShare.objects.filter(payment__pot=pot))
    balances = list(_entry_balances(pot, _entries(pot), totals))
    counted = {payer for balance in balances for payer in balance.payers}
    singles = Single.objects.filter(hall=pot.competition_id).select_related("player") if pot.competition_id else ()
    for single in (single for single in singles if single.player not in counted):
        fee = 0 if single.player.bot else single_fee(pot)
        balances.append(Balance(single.player, [single.player], totals, fee, single.checked_in, "No partner yet"))
        counted.add(single.player)
    others = [payer for payer in dict.fromkeys([*totals.paid, *totals.waived]) if payer not in counted]
    return balances + [Balance(payer, [payer], totals, status="Not entered") for payer in others]


def find_balance(pot: Pot, key: str) -> Balance:
    """Return the balance with this key. The key of a player or a team that is in an entry gives the entry's balance."""
    for balance in list_balances(pot):
        if key in (balance.key, *map(key_of, balance.payers)):
            return balance
    raise NotFound(f"That entry, player or team has nothing to pay in {pot.owner}. It may have been removed.")


def single_fee(pot: Pot) -> int:
    """Return what one player of a pair pays."""
    return pot.fee if pot.per == Pot.Per.PLAYER else pot.fee // 2


def own_debt(pot: Pot, player: Player) -> int:
    """Return what a player may be told that they, or their entry, still owe.

    A team's debt is its captain's. Another member of the squad hears only of their own fee, if each player has one.
    """
    own = _entries(pot).filter(Q(players=player) | Q(team__captain=player)).distinct()
    shares = PaymentShare.objects.filter(Q(player__entries__in=own) | Q(team__entries__in=own), payment__pot=pot)
    for balance in _entry_balances(pot, own, Totals(shares.distinct())):
        team, owed = balance.payers[0], balance.owes
        if isinstance(team, Team) and team.captain_id != player.pk:
            own_fee = pot.fee if pot.per == Pot.Per.PLAYER else 0
            owed = min(owed, own_fee - balance.totals.paid[player] - balance.totals.waived[player])
        if owed > 0:
            return owed
    return 0


def _entries(pot: Pot) -> QuerySet[Entry]:
    entries = Entry.objects.filter(competition__in=entered_competitions(pot.owner)).order_by("waiting", "pk")
    return entries.select_related("team").prefetch_related("players")


def _entry_balances(pot: Pot, entries: QuerySet[Entry], totals: Totals) -> Iterator[Balance]:
    counted: set[Payer] = set()
    for entry in entries:
        people = [player for player in entry.players.all() if not player.bot and player not in counted]
        payers: list[Payer] = [entry.team, *people] if entry.team and entry.team not in counted else [*people]
        if not payers:
            continue
        counted.update(payers)
        fee = pot.fee * len(people) if pot.per == Pot.Per.PLAYER else pot.fee
        if entry.withdrew_in:
            # An entry that withdraws still owes its fee, but is not asked again for what the club has refunded.
            fee = max(fee - sum(totals.refunded[payer] for payer in payers), 0)
        status = "Absent" if entry.absent else "Waiting list" if entry.waiting else ""
        yield Balance(entry, payers, totals, fee, not entry.waiting, "Withdrawn" if entry.withdrew_in else status)
