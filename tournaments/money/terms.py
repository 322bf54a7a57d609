"""Sets the terms of an event's or a season's money: its currency, its fee and its prize table."""

from typing import NamedTuple

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, find, require
from tournaments.models import Club, Entry, Player, Pot, Single, User
from tournaments.money import payments, pots
from tournaments.money.balances import list_balances, single_fee
from tournaments.money.currencies import Currency
from tournaments.money.pots import Owner
from tournaments.money.prize_table import Award, PrizeTable
from tournaments.money.rankings import award_titles
from tournaments.money.typed_amounts import format_portion

_TICK_NOTE = "Ticked as paid at the desk"


class Terms(NamedTuple):
    currency: Currency
    fee: int = 0
    per: str = Pot.Per.ENTRY
    prize_table: PrizeTable = PrizeTable()


class CurrencyInUse(Conflict):
    """Payments are recorded in another currency. The change can be repeated with `relabel`, if that was a mistake."""


def set_terms(actor: User, owner: Owner, terms: Terms, *, relabel: bool = False) -> Pot:
    """Set the fee and the prizes. Payments stay as they are, so a new fee changes only what each entry owes.

    The currency also becomes the club's, for new events and seasons.
    """
    club = owner.club
    require(actor, club, Power.ORGANISE)
    with lock_club(club):
        find(type(owner)._default_manager.only("pk"), pk=owner.pk)
        pot = pots.find_pot(owner) or Pot(**pots.owner_field(owner))
        titles = award_titles(owner)
        if not terms.prize_table.prizes.keys() <= titles.keys():
            raise Invalid(f"A prize is for something that {owner} does not have.", "prizes")
        before, had_ticks = _describe(pot, titles) if pot.pk else "", not (pot.pk and pot.takes_payments)
        if not pot.pk or pots.currency_of(pot) != terms.currency:
            _change_currency(pot, terms.currency, relabel)
            Club.objects.filter(pk=club.pk).update(currency=terms.currency.code)
        pot.fee, pot.per, pot.prize_values = terms.fee, terms.per, terms.prize_table.as_dict()
        pot.save()
        if (after := _describe(pot, titles)) != before:
            audit(club, actor, "pot.changed", pot, f"Set the fee and prizes of {owner}", before, after)
        if had_ticks and pot.fee:
            _record_ticks(actor, pot)
    return pot


def copy_terms(old: Owner, new: Owner) -> None:
    """Give the next event or season the last one's fee and prizes. The caller holds the club's lock."""
    if pot := pots.find_pot(old):
        table, titles = pots.prize_table_of(pot), award_titles(new)
        prizes = {award: portion for award, portion in table.prizes.items() if award in titles}
        copied = {name: getattr(pot, name) for name in ("currency_code", "decimals", "fee", "per")}
        copied["prize_values"] = PrizeTable(prizes, table.kept, table.added).as_dict()
        Pot.objects.create(**pots.owner_field(new), **copied)


def count_ticks(owner: Owner) -> int:
    """Return how many entries and lone players the desk has ticked as paid, with no amount."""
    entries = Entry.objects.filter(competition__in=pots.entered_competitions(owner), paid=True)
    alone = Single.objects.filter(hall__competition__in=pots.entered_competitions(owner), paid=True)
    return entries.count() + alone.exclude(player__entries__in=entries).count()


def _change_currency(pot: Pot, currency: Currency, relabel: bool) -> None:
    """Change a pot's currency, without saving. No amount is ever converted."""
    if pot.pk and pot.payments.standing().exists():
        message = f"Payments are recorded in {pot.currency_code}, and the site does not convert them."
        if pot.decimals != currency.decimals:
            raise Conflict(f"{message} Take them back first.", "currency")
        if not relabel:
            raise CurrencyInUse(f"{message} If they were really made in {currency.code}, say so.", "currency")
    elif pot.pk:
        # Only mistakes are left, and they would show wrongly in the new currency. The club's log still has them.
        pot.payments.all().delete()
    pot.currency_code, pot.decimals = currency


def _record_ticks(actor: User, pot: Pot) -> None:
    """Turn the ticks that the desk made while there was no fee into payments of the fee."""
    competitions = pots.entered_competitions(pot.owner)
    singles = Single.objects.filter(hall__competition__in=competitions, paid=True)
    paid_alone = set(singles.values_list("player", flat=True))
    for balance in list_balances(pot):
        if isinstance(balance.subject, Entry) and balance.subject.paid:
            shares = payments.payment_shares(balance, balance.payers, balance.unpaid)
        else:
            ticked = [payer for payer in balance.payers if isinstance(payer, Player) and payer.pk in paid_alone]
            shares = dict.fromkeys(ticked, single_fee(pot))
        if any(shares.values()):
            payments.save_payment(actor, pot, shares, note=_TICK_NOTE)
    Entry.objects.filter(competition__in=competitions).update(paid=False)
    singles.update(paid=False)


def _describe(pot: Pot, titles: dict[Award, str]) -> str:
    currency, table = pots.currency_of(pot), pots.prize_table_of(pot)
    parts = [f"In {currency.code}", pots.describe_fee(pot) or "No fee"]
    parts += [f"The club keeps {pots.describe_kept(pot)}"] if table.kept.value else []
    parts += [f"The club adds {currency.format(table.added)}"] if table.added else []
    prizes = (
        f"{titles.get(award, 'Removed')}: {format_portion(part, currency)}" for award, part in table.prizes.items()
    )
    return ". ".join([*parts, *prizes])
