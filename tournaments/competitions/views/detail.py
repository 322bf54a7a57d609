"""A competition as everyone sees it."""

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
from tournaments.live_play import live_play
from tournaments.models import Competition, Deduction
from tournaments.pairing.formats import PAIRED_BY_ROUND
from tournaments.pairing.ranking.tie_breaks import CRITERIA

_ROWS_A_PAGE = 128


@asks_before_interrupting
def competition_detail(request: HttpRequest, competition_id: int) -> HttpResponse:
    user = current_user(request)
    access, shown = open_competition(user, competition_id, Power.PLAY if request.method == "POST" else Power.SEE)
    if shown.state == Competition.State.DRAFT:
        return entry_list(request, access, shown, {})
    sheet, links = Snapshot(shown), live_play().match_links(user, shown)
    context = {
        "champion": sheet.entries.get(shown.champion_id or 0),
        "winners": placings.winners(sheet),
        "kept_places": later_matches.kept_places(shown)
        .select_related("match", "entry")
        .prefetch_related("entry__players"),
        "ties": ties.ties_awaiting_decision(sheet),
        "progress": organiser_changes.stage_fingerprint(shown) if access.has(Power.ORGANISE) else "",
        "honours": honours.honours(sheet),
        "queued": online_matches.queued_matches().filter(stage__competition=shown).count(),
        "play_links": [link for link in links if link.seated],
        "tables": {link.match_id: link for link in sorted(links, key=lambda link: link.seated)},
        **_next_step(sheet),
        **tab_context(request, sheet),
    }
    if context["tab"].key == "entries":
        first = sheet.stages[0]
        context["withdrawal"] = withdrawals.describe_effect(shown, first, sheet.is_complete(first))
        return entry_list(request, access, shown, context)
    return render_club_page(request, access, "tournaments/competitions/detail.html", competition=shown, **context)


def tab_context(request: HttpRequest, sheet: Snapshot) -> dict[str, Any]:
    """The tabs, and what the chosen one shows."""
    tabs = {tab.key: tab for tab in layout.list_tabs(sheet)}
    tab = tabs.get(request.GET.get("view", "")) or tabs[layout.default_tab(sheet)]
    user = current_user(request)
    own = {entry.id for entry in sheet.entries.values() if user and user.pk in entry.users}
    context: dict[str, Any] = {"tabs": tabs.values(), "tab": tab, "own": own}
    if tab.stage:
        return context | _brackets(request, sheet, tab, own)
    if tab.key == "matches":
        return context | _round(request, sheet)
    if tab.key == "places":
        return context | {
            "page": Paginator(placings.overall_placings(sheet), _ROWS_A_PAGE).get_page(request.GET.get("page"))
        }
    return context | (_tables(request, sheet, tab.key) if tab.key != "entries" else {})


def _chosen(request: HttpRequest, name: str, options: Sequence[int], usual: int) -> int:
    return next((option for option in options if str(option) == request.GET.get(name)), usual)


def _brackets(request: HttpRequest, sheet: Snapshot, tab: layout.Tab, own: set[int]) -> dict[str, Any]:
    assert tab.stage is not None
    sections = []
    for group in sheet.groups_of(tab.stage):
        whole = layout.bracket_columns(
            [each for each in sheet.matches_in(tab.stage, group) if each.bracket in tab.brackets]
        )
        parts = max(1, len(whole[0].matches) // layout.BRACKET_PART_SIZE) if whole else 0
        for part in range(parts):
            name = [layout.group_heading(sheet, tab.stage, group), f"Part {part + 1}" if parts > 1 else ""]
            sections.append((", ".join(filter(None, name)), layout.slice_bracket(whole, part, parts)))
    numbers = range(1, len(sections) + 1)
    with_own = (
        number
        for number, (_, columns) in zip(numbers, sections, strict=True)
        if any(entry.id in own for column in columns[:2] for match in column.matches for entry in match.entries)
    )
    part = _chosen(request, "part", numbers, next(with_own, 1))
    return {"parts": [name for name, _ in sections], "part": part, "columns": sections[part - 1][1]}


def _round(request: HttpRequest, sheet: Snapshot) -> dict[str, Any]:
    stage = sheet.stages[0]
    matches = sheet.matches_in(stage)
    labels = {match.round: match.label for match in sorted(matches, key=lambda match: match.round)}
    rounds = list(labels)
    in_progress = min((match.round for match in matches if not match.is_over), default=max(rounds, default=1))
    number = _chosen(request, "round", rounds, in_progress)
    by_group: dict[str, list[MatchSnapshot]] = {}
    for match in sorted((match for match in matches if match.round == number), key=lambda match: match.group or inf):
        heading = layout.group_heading(sheet, stage, match.group) if match.group else "Across groups"
        by_group.setdefault(heading, []).append(match)
    return {"rounds": labels.items(), "round": number, "round_name": labels.get(number), "groups": by_group.items()}


def _tables(request: HttpRequest, sheet: Snapshot, view: str) -> dict[str, Any]:
    stage, options, scheme = sheet.stages[0], sheet.options, sheet.competition.scheme
    criteria = scheme.rank_by or ()
    groups = [0] if options.places and view == "table" else sheet.groups_of(stage)
    placed = {group: placings.stage_placings(sheet, stage, group) for group in groups}
    rows = [(group, index) for group in groups for index in range(len(placed[group]))]
    page = Paginator(rows, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {"page": page, "sections": [], "criteria": [CRITERIA[name] for name in criteria]}
    for group in dict.fromkeys(group for group, _ in page):
        shown = [placed[group][index] for each, index in page if each == group]
        if view == "table":
            content: Any = [layout.table_row(each) for each in shown]
        else:
            content = layout.cross_table(sheet, sheet.matches_in(stage, group), placed[group], shown)
        context["sections"].append((layout.group_heading(sheet, stage, group), content))
    for group, index in rows:
        if str(placed[group][index].entry.id) == request.GET.get("why") and len(placed[group]) > 1:
            context["why"] = layout.explain_order(sheet, *placed[group][max(0, index - 1) :][:2])
    deductions = Deduction.objects.filter(entry__competition=sheet.competition)
    return context | {
        "columns": layout.table_columns(criteria),
        "deductions": [
            (sheet.entries[each.entry_id], scheme.deduction(each.points), each)
            for each in deductions
            if each.entry_id in sheet.entries
        ],
        "by_the_match": any(
            each.table and each.table.by_the_match for places in placed.values() for each in places[:1]
        ),
        "has_ties": sheet.is_complete(stage)
        and any(each.place != at or each.decided_by for places in placed.values() for at, each in enumerate(places, 1)),
    }


def _next_step(sheet: Snapshot) -> dict[str, Any]:
    """What the event is waiting for an organiser to do."""
    stage = sheet.stages[0]
    matches = sheet.matches_in(stage)
    made, all_played = max((match.round for match in matches), default=0), all(match.is_over for match in matches)
    more_to_come = not stage.closed and (stage.rounds is None or made < stage.rounds)
    return {
        "next_round": made + 1 if stage.format in PAIRED_BY_ROUND and more_to_come and all_played else None,
        "rounds_planned": stage.rounds,
        "adds_fixtures": stage.format == Competition.Format.OWN_FIXTURES and not stage.closed,
        "disputes": [match for match in sheet.matches if match.state == "disputed"],
    }
