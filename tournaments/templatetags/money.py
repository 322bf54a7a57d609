"""The filters and tags that show fees, amounts and what the viewer owes."""

from typing import Any

from django import template
from django.db.models import Q

from tournaments.clubs.permissions import Access, Power
from tournaments.models import Competition, Player, Pot, Season
from tournaments.money import pots
from tournaments.money.balances import own_debt
from tournaments.money.currencies import Currency

register = template.Library()
register.filter("money_page", pots.page_of)

#: A player's own page looks for debts in this many of their latest events and seasons that had a fee.
_RECENT_POTS = 5


@register.filter
def amount(minor_units: int, currency: Currency) -> str:
    return currency.format(minor_units)


@register.filter
def fee_text(event: Competition | Season) -> str:
    """Return text such as "£5.00 for each pair", or "" if the event or season has no fee."""
    return pots.describe_fee(pots.find_pot(event))


@register.inclusion_tag("tournaments/money/links.html")
def money_links(event: Competition | Season, access: Access) -> dict[str, Any]:
    """Show the fee, what the viewer owes, and the ways to the prizes and to who owes."""
    owner, pot = pots.owner_of(event), pots.find_pot(event)
    competitions = event.competitions.all() if isinstance(event, Season) else [event]
    has_lists = any(
        each.state == "finished" or (each.state, each.entry_kind) == ("running", "team") for each in competitions
    )
    player = access.club.players.filter(user=access.user).first() if pot and pot.fee and access.user else None
    owed = own_debt(pot, player) if pot and player else 0
    return {
        "owner": owner,
        "fee": pots.describe_fee(pot),
        "owed": pots.currency_of(pot).format(owed) if pot and owed else "",
        "shows_prizes": has_lists or bool(pots.prize_table_of(pot).prizes),
        "shows_balances": pot and access.has(Power.SCORE) and pot.takes_payments,
    }


@register.inclusion_tag("tournaments/money/debts.html")
def debts_of(player: Player) -> dict[str, Any]:
    """Show what a player owes, on a page that only they can open."""
    entered = player.entries.values("competition")
    recent = Pot.objects.filter(Q(competition__in=entered) | Q(season__competitions__in=entered), fee__gt=0)
    recent = recent.distinct().select_related("competition", "season__league").order_by("-pk")
    debts = ((pot, own_debt(pot, player)) for pot in recent[:_RECENT_POTS])
    return {"debts": [(pot.owner, pots.currency_of(pot).format(owed)) for pot, owed in debts if owed]}
