from typing import Any

from django.http import HttpRequest, HttpResponse

from tournaments.clubs.permissions import Access, Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Pot
from tournaments.money import pots


def render_money_page(
    request: HttpRequest, access: Access, owner: pots.Owner, pot: Pot | None, page: str, /, **context: Any
) -> HttpResponse:
    """Render one of an event's or a season's money pages, under links to those that this person may open."""
    tabs = {"prizes": "Prizes"}
    if pot and access.has(Power.SCORE):
        tabs |= {"balances": "Who owes"} if pot.takes_payments else {}
        tabs["statement"] = "Statement"
    context |= {"owner": owner, "pot": pot, "currency": pot and pots.currency_of(pot), **pots.owner_field(owner)}
    context["tabs"] = [(pots.page_of(owner, name), label, name == page) for name, label in tabs.items()]
    return render_club_page(request, access, f"tournaments/money/{page}.html", **context)
