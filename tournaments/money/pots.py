"""Finds the pot of an event or a season, and reads what it stores."""

from typing import TypeAlias

from django.urls import reverse

from core.errors import Conflict
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.models import Competition, Pot, Season, User
from tournaments.money.currencies import Currency, find_currency
from tournaments.money.prize_table import PrizeTable
from tournaments.money.typed_amounts import format_portion

#: What a pot belongs to. A season's divisions and its cup share the season's pot.
Owner: TypeAlias = Competition | Season


def open_owner(
    user: User | None, power: Power, competition_id: int | None = None, season_id: int | None = None
) -> tuple[Access, Owner]:
    """Load an event or a season by its id. The id of a division or a cup gives its season."""
    if season_id is None:
        owner = owner_of(find(Competition.objects.select_related("club", "season__league__club"), pk=competition_id))
    else:
        owner = find(Season.objects.select_related("league__club"), pk=season_id)
    return require(user, owner.club, power), owner


def open_pot(user: User | None, pot_id: int, power: Power) -> tuple[Access, Pot]:
    pot = find(Pot.objects.select_related("competition__club", "season__league__club"), pk=pot_id)
    return require(user, pot.owner.club, power), pot


def owner_of(event: Competition | Season) -> Owner:
    return event if isinstance(event, Season) else event.season or event


def owner_field(owner: Owner) -> dict[str, Owner]:
    return {"season" if isinstance(owner, Season) else "competition": owner}


def find_pot(event: Competition | Season) -> Pot | None:
    """Return the pot as it is stored now, or None if no fee or prize has ever been set."""
    field = owner_field(owner_of(event))
    pot = Pot.objects.filter(**field).first()
    for name, owner in field.items() if pot else ():
        setattr(pot, name, owner)
    return pot


def require_pot(owner: Owner) -> Pot:
    if (pot := find_pot(owner)) is None:
        raise Conflict(f"{owner} has no fee and no prizes.")
    return pot


def page_of(owner: Owner, name: str) -> str:
    """Return the path of one of an owner's money pages: "prizes", "balances", "statement" or "settings"."""
    return reverse(f"money:season-{name}" if isinstance(owner, Season) else f"money:{name}", args=[owner.pk])


def entered_competitions(owner: Owner) -> list[Competition]:
    """Return the competitions whose entries pay the fee. A season's fee covers its cup."""
    return owner.divisions if isinstance(owner, Season) else [owner]


def currency_of(pot: Pot) -> Currency:
    return Currency(pot.currency_code, pot.decimals)


def choose_currency(pot: Pot | None, code: str) -> Currency:
    """Return the currency with this code. A pot's own currency keeps the decimals with which it was stored."""
    return currency_of(pot) if pot and pot.currency_code == code else find_currency(code)


def prize_table_of(pot: Pot | None) -> PrizeTable:
    return PrizeTable.from_dict(pot.prize_values if pot else {})


def describe_fee(pot: Pot | None) -> str:
    """Return text such as "£5.00 for each pair", or "" if there is no fee."""
    if pot is None or not pot.fee:
        return ""
    payer = pot.per if pot.per == Pot.Per.PLAYER else entered_competitions(pot.owner)[0].entry_kind or pot.per
    return f"{currency_of(pot).format(pot.fee)} for each {payer}"


def describe_kept(pot: Pot) -> str:
    kept = prize_table_of(pot).kept
    return format_portion(kept, currency_of(pot)) if kept.value else ""
