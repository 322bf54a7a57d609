"""A competition's own page, and the content of each of its tabs."""

from collections.abc import Sequence
from math import inf
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import layout
from tournaments.competitions.entries import withdrawals
from tournaments.competitions.matches import online_matches
from tournaments.competitions.progress import later_matches, organiser_changes
from tournaments.competitions.setup import open_competition
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot
from tournaments.competitions.standings import honours, placings, ties
from tournaments.competitions.views.entries import entry_list
from tournaments.competitions.views.interrupt_question import asks_before_interrupting
from tournaments.models import Competition, Deduction
from tournaments.pairing.formats import PAIRED_BY_ROUND
from tournaments.pairing.ranking.tie_breaks import CRITERIA

_ROWS_PER_PAGE = 128


@asks_before_interrupting
def competition_detail(request: HttpRequest, competition_id: int) -> HttpResponse:
    user = current_user(request)
    access, competition = open_competition(user, competition_id, Power.PLAY if request.method == "POST" else Power.SEE)
    if competition.state == Competition.State.DRAFT:
        return entry_list(request, access, competition, {})
    snapshot = Snapshot(competition)
    kept_places = later_matches.kept_places(competition)
    context = {
        "winners": placings.winners(snapshot),
        "kept_places": kept_places.select_related("match", "entry").prefetch_related("entry__players"),
        "ties": ties.ties_awaiting_decision(snapshot),
        "progress": organiser_changes.stage_fingerprint(competition) if access.has(Power.ORGANISE) else "",
        "honours": honours.side_honours(snapshot),
        "queued": online_matches.queued_matches().filter(stage__competition=competition).count(),
        **_next_step_context(snapshot),
        **tab_context(request, snapshot),
    }
    if context["tab"].key == "entries":
        first = snapshot.stages[0]
        context["withdrawal"] = withdrawals.describe_effect(competition, first, snapshot.is_complete(first))
        return entry_list(request, access, competition, context)
    return render_club_page(request, access, "tournaments/competitions/detail.html", competition=competition, **context)


def tab_context(request: HttpRequest, snapshot: Snapshot) -> dict[str, Any]:
    """Return the template context for the list of tabs and for the tab that the request selects."""
    tabs = {tab.key: tab for tab in layout.list_tabs(snapshot)}
    tab = tabs.get(request.GET.get("view", "")) or tabs[layout.default_tab(snapshot)]
    user = current_user(request)
    own = {entry.id for entry in snapshot.entries.values() if user and user.pk in entry.users}
    context: dict[str, Any] = {"tabs": tabs.values(), "tab": tab, "own": own}
    if tab.stage:
        return context | _bracket_context(request, snapshot, tab, own)
    if tab.key == "matches":
        return context | _round_context(request, snapshot)
    if tab.key == "places":
        places = Paginator(placings.overall_placings(snapshot), _ROWS_PER_PAGE)
        return context | {"page": places.get_page(request.GET.get("page"))}
    return context | (_table_context(request, snapshot, tab.key) if tab.key != "entries" else {})


def _query_choice(request: HttpRequest, name: str, options: Sequence[int], usual: int) -> int:
    return next((option for option in options if str(option) == request.GET.get(name)), usual)


def _bracket_context(request: HttpRequest, snapshot: Snapshot, tab: layout.Tab, own: set[int]) -> dict[str, Any]:
    assert tab.stage is not None
    sections = []
    for group in snapshot.groups_of(tab.stage):
        matches = [match for match in snapshot.matches_in(tab.stage, group) if match.bracket in tab.brackets]
        whole = layout.bracket_columns(matches)
        parts = max(1, len(whole[0].matches) // layout.BRACKET_PART_SIZE) if whole else 0
        for part in range(parts):
            name = [layout.group_heading(snapshot, tab.stage, group), f"Part {part + 1}" if parts > 1 else ""]
            sections.append((", ".join(filter(None, name)), layout.slice_bracket(whole, part, parts)))
    numbers = range(1, len(sections) + 1)
    with_own = (
        number
        for number, (_, columns) in zip(numbers, sections, strict=True)
        if any(entry.id in own for column in columns[:2] for match in column.matches for entry in match.entries)
    )
    part = _query_choice(request, "part", numbers, next(with_own, 1))
    return {"parts": [name for name, _ in sections], "part": part, "columns": sections[part - 1][1]}


def _round_context(request: HttpRequest, snapshot: Snapshot) -> dict[str, Any]:
    stage = snapshot.stages[0]
    matches = snapshot.matches_in(stage)
    labels = {match.round: match.label for match in sorted(matches, key=lambda match: match.round)}
    rounds = list(labels)
    in_progress = min((match.round for match in matches if not match.is_over), default=max(rounds, default=1))
    number = _query_choice(request, "round", rounds, in_progress)
    by_group: dict[str, list[MatchSnapshot]] = {}
    for match in sorted((match for match in matches if match.round == number), key=lambda match: match.group or inf):
        heading = layout.group_heading(snapshot, stage, match.group) if match.group else "Across groups"
        by_group.setdefault(heading, []).append(match)
    return {"rounds": labels.items(), "round": number, "round_name": labels.get(number), "groups": by_group.items()}


def _table_context(request: HttpRequest, snapshot: Snapshot, view: str) -> dict[str, Any]:
    stage, options, scheme = snapshot.stages[0], snapshot.options, snapshot.competition.scheme
    criteria = scheme.rank_by or ()
    groups = [0] if options.places and view == "table" else snapshot.groups_of(stage)
    placed = {group: placings.stage_placings(snapshot, stage, group) for group in groups}
    rows = [(group, index) for group in groups for index in range(len(placed[group]))]
    page = Paginator(rows, _ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {"page": page, "sections": [], "criteria": [CRITERIA[name].label for name in criteria]}
    for group in dict.fromkeys(group for group, _ in page):
        shown = [placed[group][index] for row_group, index in page if row_group == group]
        if view == "table":
            content: Any = [layout.table_row(placing) for placing in shown]
        else:
            content = layout.cross_table(snapshot, snapshot.matches_in(stage, group), placed[group], shown)
        context["sections"].append((layout.group_heading(snapshot, stage, group), content))
    for group, index in rows:
        if str(placed[group][index].entry.id) == request.GET.get("why") and len(placed[group]) > 1:
            context["why"] = layout.explain_order(snapshot, *placed[group][max(0, index - 1) :][:2])
    deductions = Deduction.objects.filter(entry__in=snapshot.deductions)
    return context | {
        "columns": layout.table_columns(criteria),
        "deductions": [
            (entry, scheme.deduction(deduction.points), deduction)
            for deduction in deductions
            if (entry := snapshot.entries.get(deduction.entry_id))
        ],
        "by_the_match": any(row.table and row.table.by_the_match for places in placed.values() for row in places[:1]),
        "has_ties": snapshot.is_complete(stage)
        and any(row.place != at or row.decided_by for places in placed.values() for at, row in enumerate(places, 1)),
    }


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
