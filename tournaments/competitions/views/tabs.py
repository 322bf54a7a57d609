"""The content of each tab of a competition's page, and of a draft's page."""

from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import Any

from django.core.paginator import Paginator

from tournaments.competitions import layout
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot
from tournaments.competitions.standings import placings, ties
from tournaments.models import Competition, Deduction, Entrant, User
from tournaments.pairing.ranking.tie_breaks import CRITERIA

_ROWS_PER_PAGE = 128


def tab_context(query: Mapping[str, Any], snapshot: Snapshot, own: Collection[int] = ()) -> dict[str, Any]:
    """Return the template context for the list of tabs and for the tab that the query string selects."""
    tabs = {tab.key: tab for tab in layout.list_tabs(snapshot)}
    tab = tabs.get(query.get("view", "")) or tabs[layout.default_tab(snapshot)]
    context: dict[str, Any] = {"tabs": tabs.values(), "tab": tab}
    if tab.stage:
        return context | _bracket_context(query, snapshot, tab, own)
    if tab.key == "matches":
        return context | _round_context(query, snapshot)
    if tab.key == "places":
        places = Paginator(placings.overall_placings(snapshot), _ROWS_PER_PAGE)
        return context | {"page": places.get_page(query.get("page"))}
    return context | (_table_context(query, snapshot, tab.key) if tab.key != "entries" else {})


def own_entry_ids(user: User | None, competition: Competition) -> set[int]:
    entrants = Entrant.objects.filter(competition=competition, player__user=user)
    return set(entrants.values_list("entry", flat=True)) if user else set()


def own_part(part_by_entry: Mapping[int, int], own: Collection[int]) -> int:
    """Return the first part of a bracket that has one of the viewer's entries, or else part 1."""
    return min((part_by_entry[entry] for entry in own if entry in part_by_entry), default=1)


def _query_choice(query: Mapping[str, Any], name: str, options: Sequence[int], usual: int) -> int:
    return next((option for option in options if str(option) == query.get(name)), usual)


def _bracket_context(
    query: Mapping[str, Any], snapshot: Snapshot, tab: layout.Tab, own: Collection[int]
) -> dict[str, Any]:
    assert tab.stage is not None
    sections = []
    for group in snapshot.groups_of(tab.stage):
        matches = [match for match in snapshot.matches_in(tab.stage, group) if match.bracket in tab.brackets]
        whole = layout.bracket_columns(matches)
        parts = max(1, len(whole[0].matches) // layout.BRACKET_PART_SIZE) if whole else 0
        for part in range(parts):
            name = [layout.group_heading(snapshot, tab.stage, group), f"Part {part + 1}" if parts > 1 else ""]
            sections.append((", ".join(filter(None, name)), layout.slice_bracket(whole, part, parts)))
    part_by_entry: dict[int, int] = {}
    if not (part := _query_choice(query, "part", range(1, len(sections) + 1), 0)):
        for number, (_, columns) in enumerate(sections, 1):
            for entry in (entry for column in columns[:2] for match in column.matches for entry in match.entries):
                part_by_entry.setdefault(entry.id, number)
        part = own_part(part_by_entry, own)
    context = {"parts": [name for name, _ in sections], "part": part, "columns": sections[part - 1][1]}
    return context | {"part_by_entry": part_by_entry}


def _round_context(query: Mapping[str, Any], snapshot: Snapshot) -> dict[str, Any]:
    stage = snapshot.stages[0]
    matches = snapshot.matches_in(stage)
    labels = {match.round: match.label for match in sorted(matches, key=lambda match: match.round)}
    rounds = list(labels)
    in_progress = min((match.round for match in matches if not match.is_over), default=max(rounds, default=1))
    number = _query_choice(query, "round", rounds, in_progress)
    by_group: dict[str, list[MatchSnapshot]] = {}
    for match in sorted((match for match in matches if match.round == number), key=lambda match: match.group or inf):
        heading = layout.group_heading(snapshot, stage, match.group) if match.group else "Across groups"
        by_group.setdefault(heading, []).append(match)
    return {"rounds": labels.items(), "round": number, "round_name": labels.get(number), "groups": by_group.items()}


def _table_context(query: Mapping[str, Any], snapshot: Snapshot, view: str) -> dict[str, Any]:
    stage, options, scheme = snapshot.stages[0], snapshot.options, snapshot.competition.scheme
    criteria = scheme.rank_by or ()
    groups = [0] if options.places and view == "table" else snapshot.groups_of(stage)
    placed = {group: placings.stage_placings(snapshot, stage, group) for group in groups}
    rows = [(group, index) for group in groups for index in range(len(placed[group]))]
    page = Paginator(rows, _ROWS_PER_PAGE).get_page(query.get("page"))
    context: dict[str, Any] = {"page": page, "sections": [], "criteria": [CRITERIA[name].label for name in criteria]}
    for group in dict.fromkeys(group for group, _ in page):
        shown = [placed[group][index] for row_group, index in page if row_group == group]
        if view == "table":
            going_on = ties.entries_going_on(snapshot, group)
            content: Any = [layout.table_row(placing) | {"goes_on": placing.entry in going_on} for placing in shown]
        else:
            content = layout.cross_table(snapshot, snapshot.matches_in(stage, group), placed[group], shown)
        context["sections"].append((layout.group_heading(snapshot, stage, group), content))
    for group, index in rows:
        if str(placed[group][index].entry.id) == query.get("why") and len(placed[group]) > 1:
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
