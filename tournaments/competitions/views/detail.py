"""A competition's own page. Its costly parts are rendered once for each change, and shared between viewers."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils import timezone
from django.utils.safestring import SafeString

from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Access, Power
from tournaments.clubs.views import shared_parts
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries import registration, withdrawals
from tournaments.competitions.matches import online_matches
from tournaments.competitions.progress import later_matches
from tournaments.competitions.progress.organiser_changes import stage_fingerprint
from tournaments.competitions.setup import open_competition
from tournaments.competitions.sharing.chat_text import ChatText, chat_texts
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import honours, placings, ties
from tournaments.competitions.views.entries import entry_list
from tournaments.competitions.views.interrupt_question import asks_before_interrupting
from tournaments.competitions.views.tabs import own_entry_ids, own_part, tab_context
from tournaments.live_play import live_play
from tournaments.models import Competition
from tournaments.pairing.formats import PAIRED_BY_ROUND

#: The query parameters that choose what the page shows. Any others are ignored, so they cannot defeat the cache.
_PARAMETERS = ("view", "part", "round", "page", "why")


class LiveParts(NamedTuple):
    """The rendered middle of the page, from the champion to the chosen tab, and what the rest needs to know of it."""

    html: SafeString
    tab: str
    #: What a withdrawal would do now, for the Entries tab.
    withdrawal: str
    #: The part of the bracket in which each entry starts. It is empty if the request chose a part.
    part_by_entry: dict[int, int]
    chat_texts: list[ChatText]


@asks_before_interrupting
def competition_detail(request: HttpRequest, competition_id: int) -> HttpResponse:
    user = current_user(request)
    access, competition = open_competition(user, competition_id, Power.PLAY if request.method == "POST" else Power.SEE)
    if request.method == "POST" and not registration.can_enter(user, competition):
        messages.error(request, f"Entry to {competition} has closed, so that entry was not made.")
    if competition.state == Competition.State.DRAFT:
        return entry_list(request, access, competition, {})
    if competition.is_duplicate:
        if request.method == "POST" or request.GET.get("view") == "entries":
            return entry_list(request, access, competition, {})
        return live_play().show_duplicate(request, competition)
    query = {name: request.GET[name] for name in _PARAMETERS if name in request.GET}
    own, live = own_entry_ids(user, competition), _live_parts(request, access, competition, query)
    # A player in a large bracket sees their own part of it first.
    if (part := own_part(live.part_by_entry, own)) > 1:
        live = _live_parts(request, access, competition, query | {"part": str(part)})
    context = {"competition": competition, "live": live, "own_entries": own}
    if live.tab == "entries":
        return entry_list(request, access, competition, context)
    return render_club_page(request, access, "tournaments/competitions/detail.html", **context)


def _live_parts(request: HttpRequest, access: Access, competition: Competition, query: dict[str, str]) -> LiveParts:
    """Return the cached parts that viewers share. Scorers and organisers get fresh ones, with forms and buttons."""
    zone = access.user.time_zone if access.user else ""
    if access.has(Power.SCORE):
        official = {"access": access, "csrf_token": get_token(request), "progress": stage_fingerprint(competition)}
        return _build(competition, query, zone, official)
    return shared_parts.get_or_build(competition, ("detail", query, zone), lambda: _build(competition, query, zone, {}))


def _build(competition: Competition, query: dict[str, str], zone: str, official: dict[str, Any]) -> LiveParts:
    snapshot, kept_places = Snapshot(competition), later_matches.kept_places(competition)
    context = {
        "winners": placings.winners(snapshot),
        "kept_places": kept_places.select_related("match", "entry").prefetch_related("entry__players"),
        "ties": ties.ties_awaiting_decision(snapshot),
        "honours": honours.side_honours(snapshot),
        "queued": online_matches.queued_matches().filter(stage__competition=competition).count(),
        **_next_step_context(snapshot),
        **tab_context(query, snapshot),
        **official,
    }
    template = "tournaments/competitions/live_parts.html"
    html = shared_parts.render_part(template, competition, context, urlencode(query), zone)
    withdrawal = withdrawals.describe_effect(competition, snapshot.stages[0], snapshot.is_complete(snapshot.stages[0]))
    texts = chat_texts(competition.name, [snapshot], timezone.localdate(timezone=competition.zone))
    return LiveParts(html, context["tab"].key, withdrawal, context.get("part_by_entry", {}), texts)


def _next_step_context(snapshot: Snapshot) -> dict[str, Any]:
    stage = snapshot.stages[0]
    matches = snapshot.matches_in(stage)
    last_round, all_played = max((match.round for match in matches), default=0), all(match.is_over for match in matches)
    more_to_come = not stage.closed and (stage.rounds is None or last_round < stage.rounds)
    return {
        "next_round": last_round + 1 if stage.format in PAIRED_BY_ROUND and more_to_come and all_played else None,
        "rounds_planned": stage.rounds,
        "adds_fixtures": stage.format == Competition.Format.OWN_FIXTURES and not stage.closed,
        "disputes": [match for match in snapshot.matches if match.state == "disputed"],
    }
