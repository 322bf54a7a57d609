"""The pages of a set of deals, and of one deal."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

import engine
from core.after_commit import queue_task
from core.errors import Forbidden, Invalid
from engine.text.words import join_with_and
from games.duplicate import coach, comparison, rounds, secrecy, standings, tables
from games.duplicate.names import name_contenders
from games.models import DealSet, Table
from games.play import participants
from games.play.participants import Person
from games.views.admission import admit_person, origin_of, spend_rate_limit
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Access, Power, find, get_access, require
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries import registration

#: The templates that a set's page includes under its Play button. Each is given `deal_set`, and `own`, which is the
#: viewer's `Standing` or None.
EXTRA_PANELS = ["games/daily/set_panel.html"]
_ROWS_A_PAGE = 25
_TABLES_A_PAGE = 12


@never_cache
def show_set(request: HttpRequest, deal_set: str) -> HttpResponse:
    """Show a set's standings and deals, as far as the viewer may see them. A POST takes them to their table."""
    person = participants.from_request(request)
    found, access = _open_set(person, deal_set)
    if request.method == "POST":
        if found.club:
            spend_rate_limit(request)
        else:
            person = admit_person(request)
        return redirect(tables.play_set(found, person, origin_of(request)))
    visible, contender = secrecy.visible_deals(found, person), secrecy.find_contender(found, person)
    rows = standings.rank_set(found, visible)
    own = next((row for row in rows if row.contender == contender), None)
    listed = [row for row in rows if row.place or row.contender.entry_id]
    table, competition = tables.latest_table(contender), found.competition
    is_at_table = table is not None and table.state != Table.State.CLOSED
    if found.movement and contender and is_at_table:
        is_at_table = contender.results.filter(table=table, score=None).exists()
    may_join = access.has(Power.PLAY) if access else person.may_host
    may_begin = (contender.ranked and not found.movement) if contender and competition else may_join and not competition
    page = Paginator(listed, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    shown = [*page, *([own] if own and own in listed and own not in page else [])]
    winners = [row for row in listed if row.place == 1 and row.played] if found.is_closed else []
    named = name_contenders(found, [row.contender for row in (*shown, *winners)], person)
    context = {
        "own": own,
        "own_table": table,
        "is_at_table": is_at_table and found.can_be_played,
        "may_begin": may_begin and table is None and found.can_be_played,
        "may_enter": bool(competition and competition.takes_entries and not contender and may_join),
        "deals": [
            (deal, deal.number in visible, own and own.by_deal.get(deal.number)) for deal in found.deals.only("number")
        ],
        "visible": visible,
        "winners": [named[row.contender.pk] for row in winners],
        "page": page,
        "rows": [(named[row.contender.pk], row) for row in shown],
        "in_play": rounds.tables_in_play(found) if found.movement and not found.is_closed else [],
        "extra_panels": EXTRA_PANELS,
    }
    return _render(request, found, access, "games/duplicate/set.html", context)


@never_cache
def show_deal(request: HttpRequest, deal_set: str, number: int) -> HttpResponse:
    """Show a deal's cards, and the play of those who held one side's: the viewer's own side, unless `side` is given."""
    person = participants.from_request(request)
    found, access = _open_set(person, deal_set)
    deal, visible = find(found.deals.all(), number=number), secrecy.visible_deals(found, person)
    if number not in visible:
        raise secrecy.StillSecret
    if deal.coach_actions is None:
        queue_task("duplicate.coach", deal.pk)
    contender = secrecy.find_contender(found, person)
    rows = [row for row in standings.rank_set(found, [number]) if row.by_deal]
    own = next((row for row in rows if row.contender == contender), None)
    side = own.by_deal[number].side if own else 0
    if found.movement and request.GET.get("side") in ("0", "1"):
        side = int(request.GET["side"])
    own = own if own and own.by_deal[number].side == side else None
    others = [row for row in rows if row.place and row != own and row.by_deal[number].side == side]
    played = [row for row in others if row.by_deal[number].score is not None]
    page = Paginator([row for row in played if not row.contender.bot], _TABLES_A_PAGE).get_page(request.GET.get("page"))
    named = name_contenders(found, [row.contender for row in (*page, own) if row], person)
    start, names = coach.dealt(deal), comparison.seat_names(deal)
    assert start.hand is not None
    sides = [join_with_and(names[seat] for seat in start.rules.seats_of(each)) for each in range(2)]
    table = tables.latest_table(contender)
    context = {
        "deal": deal,
        "hands": [
            (names[seat], cards, start.rules.side_of(seat) == side) for seat, cards in enumerate(start.hand.held)
        ],
        "dealer": names[deal.dealer],
        "turned": start.hand.turned,
        "seats": names,
        "side": side,
        "sides": sides,
        "playings": comparison.lay_out(deal, side, own, list(page), named),
        # The bots in a day's or a week's field play at no table, so only their scores are kept.
        "field_bots": [(row.contender, row.by_deal[number].score) for row in played if row.contender.bot],
        "not_played": len(others) - len(played),
        "page": page,
        "previous": max((each for each in visible if each < number), default=None),
        "next": min((each for each in visible if each > number), default=None),
        "own_table": table if table and table.state != Table.State.CLOSED and not found.is_closed else None,
    }
    return _render(request, found, access, "games/duplicate/deal.html", context)


@login_required
@require_POST
def stand_down(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = registration.find_entry(entry_id)
    require(request.user, entry.competition.club, Power.ORGANISE)
    try:
        number = forms.IntegerField(min_value=1, max_value=99).clean(request.POST.get("in_round"))
    except forms.ValidationError as error:
        raise Invalid("Say which round this is for.", "in_round") from error
    rounds.play_without(request.user, entry, number)
    return redirect(entry.competition)


def _open_set(person: Person, code: str) -> tuple[DealSet, Access | None]:
    """Return a set that a person may know of. A private link opens the set of an event that its player has entered."""
    deal_set = find(DealSet.objects.select_related("club", "competition"), code=code)
    if (club := deal_set.club) is None:
        if not person.may_host:
            raise Forbidden("Sign in to see these deals.")
        return deal_set, None
    if person.linked and not club.is_closed and deal_set.contenders.filter(entry__players=person.linked).exists():
        return deal_set, get_access(person.user, club)
    return deal_set, require(person.user, club, Power.SEE)


def _render(
    request: HttpRequest, deal_set: DealSet, access: Access | None, template: str, context: dict[str, Any]
) -> HttpResponse:
    context |= {"deal_set": deal_set, "competition": deal_set.competition, "preset": engine.PRESETS[deal_set.preset]}
    if access is None:
        return render(request, template, context | {"base": "core/base.html"})
    return render_club_page(request, access, template, base="tournaments/clubs/base.html", **context)
