"""Records payments, refunds and waivers, and takes back those that were mistakes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, TypeAlias

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import Conflict, Invalid
from core.stale_pages import require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, find, require
from tournaments.models import Payment, PaymentShare, Player, Pot, Team, User
from tournaments.models.collation import search
from tournaments.models.money import NOTE_LENGTH, PaymentQuerySet
from tournaments.money.balances import Balance, Payer, Totals, find_balance, key_of
from tournaments.money.pots import currency_of, find_pot
from tournaments.money.prize_table import apportion

Kind: TypeAlias = Literal["payment", "refund", "waiver"]
MAX_PAYMENTS = 10_000
_SUMMARIES = {"payment": "a payment of {} from {}", "refund": "a refund of {} to {}", "waiver": "a waiver of {} for {}"}


def record_payment(
    actor: User,
    pot: Pot,
    key: str,
    amount: int,
    kind: Kind = "payment",
    *,
    note: str = "",
    seen: str | None = None,
) -> Payment:
    """Record an amount for the entry, player or team that `key` names. Only an organiser can waive a fee."""
    require(actor, pot.owner.club, Power.ORGANISE if kind == "waiver" else Power.SCORE)
    note = " ".join(note.split())
    if len(note) > NOTE_LENGTH or not note.isprintable():
        raise Invalid(f"Keep a note to {NOTE_LENGTH} ordinary characters.", "note")
    if amount <= 0:
        raise Invalid("Give an amount that is more than nothing.", "amount")
    with lock_club(pot.owner.club):
        _reload(pot)
        balance = find_balance(pot, key)
        require_unchanged(seen, balance.seen, f"The money of {balance}")
        payers = [payer for payer in balance.payers if key_of(payer) == key] or balance.payers
        most = balance.unpaid if kind == "waiver" else sum(balance.totals.paid[payer] for payer in payers)
        if kind != "payment" and amount > most:
            limit = "is left to pay" if kind == "waiver" else "has been paid"
            raise Invalid(f"That is more than the {currency_of(pot).format(most)} that {limit}.", "amount")
        shares = (
            _refund_shares(balance, payers, amount) if kind == "refund" else payment_shares(balance, payers, amount)
        )
        return save_payment(actor, pot, shares, is_waiver=kind == "waiver", note=note)


def set_settled(actor: User, pot: Pot, key: str, is_settled: bool, seen: str | None = None) -> None:
    """Record whatever is unpaid, or take back the payment that settled the fee. A repeat changes nothing."""
    require(actor, pot.owner.club, Power.SCORE)
    with lock_club(pot.owner.club):
        _reload(pot)
        balance = find_balance(pot, key)
        if balance.is_settled == is_settled:
            return
        require_unchanged(seen, balance.seen, f"The money of {balance}")
        if is_settled:
            save_payment(actor, pot, payment_shares(balance, balance.payers, balance.unpaid))
            return
        last = payments_of(pot, balance).standing().last()
        is_own = last and all(share.payer in balance.payers for share in last.shares.all())
        if not (last and is_own and last.kind == "payment" and balance.paid + balance.waived == balance.fee):
            raise Conflict(f"No one payment settled the fee of {balance}. Open their payments to change them.")
        take_back_payment(actor, last)


def take_back_payment(actor: User, payment: Payment) -> None:
    """Mark a payment as a mistake, so that it no longer counts. A repeat changes nothing."""
    pot = payment.pot
    require(actor, pot.owner.club, Power.ORGANISE if payment.is_waiver else Power.SCORE)
    with lock_club(pot.owner.club):
        if not Payment.objects.filter(pk=payment.pk).standing().update(taken_back_at=timezone.now()):
            return
        if min(Totals(PaymentShare.objects.filter(payment__pot=pot)).paid.values(), default=0) < 0:
            raise Conflict("Some of that payment has been refunded. Take the refund back first.")
        audit(
            pot.owner.club, actor, "payment.taken-back", pot, f"Took back {describe_payment(payment)}, in {pot.owner}"
        )


def save_payment(
    actor: User, pot: Pot, shares: Mapping[Payer, int], *, is_waiver: bool = False, note: str = ""
) -> Payment:
    """Store and log a payment. The caller checks permission and holds the club's lock."""
    if pot.payments.count() >= MAX_PAYMENTS:
        raise Conflict(f"An event or a season holds up to {MAX_PAYMENTS:,} payments.")
    payment = Payment.objects.create(pot=pot, amount=sum(shares.values()), is_waiver=is_waiver, note=note)
    PaymentShare.objects.bulk_create(
        PaymentShare(payment=payment, amount=amount, **{"team" if isinstance(payer, Team) else "player": payer})
        for payer, amount in shares.items()
        if amount
    )
    audit(pot.owner.club, actor, "payment.recorded", pot, f"Recorded {describe_payment(payment)}, in {pot.owner}")
    return payment


def payment_shares(balance: Balance, payers: Sequence[Payer], amount: int) -> dict[Payer, int]:
    """Divide a payment. A team's is its own. A pair's goes first to whichever player has paid less."""
    if isinstance(payers[0], Team):
        return {payers[0]: amount}
    return _even_out({payer: balance.totals.paid[payer] + balance.totals.waived[payer] for payer in payers}, amount)


def with_payers(payments: QuerySet[Payment]) -> QuerySet[Payment]:
    return payments.prefetch_related("shares__player", "shares__team")


def payments_of(pot: Pot, balance: Balance) -> PaymentQuerySet:
    players = [payer for payer in balance.payers if isinstance(payer, Player)]
    teams = [payer for payer in balance.payers if isinstance(payer, Team)]
    shares = PaymentShare.objects.filter(Q(player__in=players) | Q(team__in=teams), payment__pot=pot)
    return Payment.objects.filter(pk__in=shares.values("payment"))


def payer_names(payment: Payment) -> str:
    return " & ".join(str(share.payer) for share in payment.shares.all())


def describe_payment(payment: Payment, name: Callable[[Player], str] = mention) -> str:
    """Return text such as "a refund of £5.00 to Ann Lee". Players are marked for the log, unless `name` is given."""
    payers = [share.payer for share in payment.shares.select_related("player", "team")]
    names = " & ".join(name(payer) if isinstance(payer, Player) else payer.name for payer in payers)
    return _SUMMARIES[payment.kind].format(currency_of(payment.pot).format(abs(payment.amount)), names)


def find_payment(payment_id: int) -> Payment:
    return find(Payment.objects.select_related("pot__competition__club", "pot__season__league__club"), pk=payment_id)


def erase_notes(player: Player, spellings: Collection[str]) -> None:
    """Erase the notes on a player's payments, and any other note in the club that names them. The amounts stay."""
    club = player.club
    noted = Payment.objects.filter(Q(pot__competition__club=club) | Q(pot__season__league__club=club)).exclude(note="")
    notes = list(noted.values_list("note", flat=True))
    naming = {note for name in spellings for note in search(notes, name)}
    noted.filter(Q(note__in=naming) | Q(pk__in=player.payment_shares.values("payment"))).update(note="")


def export_payments(player: Player) -> list[dict[str, object]]:
    """Return a player's own share of each payment, for the download of their data."""
    shares = player.payment_shares.select_related("payment__pot__competition", "payment__pot__season__league")
    return [
        {
            "for": str(share.payment.pot.owner),
            "currency": share.payment.pot.currency_code,
            "amount": currency_of(share.payment.pot).to_decimal(share.amount),
            **{name: getattr(share.payment, name) for name in ("kind", "note", "recorded_at", "taken_back_at")},
        }
        for share in shares
    ]


def _reload(pot: Pot) -> None:
    """Reload the fee under the club's lock. Refuse if the currency has changed, since the amount was read in it."""
    stored = find_pot(pot.owner)
    if stored is None or currency_of(stored) != currency_of(pot):
        raise Conflict("The fee has just been changed. Check it, and try again.")
    pot.fee, pot.per = stored.fee, stored.per


def _refund_shares(balance: Balance, payers: Sequence[Payer], amount: int) -> dict[Payer, int]:
    """Divide a refund. It comes from a team's own payments first, and then from the players who have paid most."""
    paid = balance.totals.paid
    from_team: dict[Payer, int] = {payer: min(amount, paid[payer]) for payer in payers if isinstance(payer, Team)}
    players: dict[Payer, int] = {payer: -paid[payer] for payer in payers if payer not in from_team}
    taken = from_team | _even_out(players, amount - sum(from_team.values()))
    return {payer: -part for payer, part in taken.items()}


def _even_out(levels: Mapping[Payer, int], amount: int) -> dict[Payer, int]:
    """Share out an amount so that the lowest levels are raised first, and end as nearly equal as they can."""
    raised = sorted(levels, key=levels.__getitem__)
    while raised and levels[raised[-1]] * len(raised) > amount + sum(levels[payer] for payer in raised):
        raised.pop()
    targets = apportion(amount + sum(levels[payer] for payer in raised), [1] * len(raised))
    shares = {payer: target - levels[payer] for payer, target in zip(raised, targets, strict=True)}
    return {payer: shares[payer] for payer in levels if payer in shares}
