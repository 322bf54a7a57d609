"""A competition's fixtures, results and table as plain text to paste into a chat.

Chats use proportional type and narrow screens, so nothing is lined up in columns.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from django.utils.formats import date_format

from engine.text.words import join_with_and
from tournaments.competitions import layout
from tournaments.competitions.sharing import announcements
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot
from tournaments.competitions.standings import placings
from tournaments.models import Match

#: A longer list is cut short, since the message ends with a link to the rest.
MAX_LINES = 40
_WEEK = timedelta(days=7)


class Section(NamedTuple):
    heading: str
    lines: list[str]


class ChatText(NamedTuple):
    #: "fixtures", "results" or "table".
    kind: str
    text: str


def chat_texts(title: str, snapshots: Sequence[Snapshot], today: date) -> list[ChatText]:
    """Return each text that has something to say about one competition, or about a season's competitions together."""
    unplayed = Match.objects.filter(
        stage__competition__in=[each.competition for each in snapshots], state__in=Match.OPEN
    )
    in_season = any(each.competition.season_id for each in snapshots)
    venues = dict(unplayed.exclude(venue=None).values_list("pk", "venue__name")) if in_season else {}
    fixtures_title, fixtures = _fixtures(snapshots, today, venues)
    if len(snapshots) == 1 and announcements.coming_start(event := snapshots[0].competition):
        fixtures_title = "\n".join([fixtures_title, *announcements.when_and_where(event)])
    parts = [
        ("fixtures", fixtures_title, fixtures),
        ("results", "Latest results", [_results(snapshot, today) for snapshot in snapshots]),
        ("table", "The table" if len(snapshots) == 1 else "The tables", [_table(snapshot) for snapshot in snapshots]),
    ]
    texts = []
    for kind, subject, by_competition in parts:
        blocks = [
            _join(sections, snapshot.competition.division.upper() if len(snapshots) > 1 else "")
            for snapshot, sections in zip(snapshots, by_competition, strict=True)
            if sections
        ]
        if blocks:
            texts.append(ChatText(kind, "\n\n".join([f"{title}\n{subject}", *blocks])))
    return texts


def _fixtures(snapshots: Sequence[Snapshot], today: date, venues: Mapping[int, str]) -> tuple[str, list[list[Section]]]:
    """Return a title, and each competition's fixtures in the next seven days or else in the next week that has any."""
    to_play = [[match for match in each.matches if match.state in ("ready", "playing")] for each in snapshots]
    days = {
        match.id: max(today, _day(match.starts_at or match.opens_at, snapshot))
        for snapshot, matches in zip(snapshots, to_play, strict=True)
        for match in matches
        if (last := match.starts_at or match.due_by) and _day(last, snapshot) >= today
    }
    first = min(days.values(), default=today)
    is_this_week = first < today + _WEEK
    end = (today if is_this_week else first) + _WEEK
    sections = []
    for snapshot, matches in zip(snapshots, to_play, strict=True):
        dated = sorted((match for match in matches if days.get(match.id, end) < end), key=_date_order)
        undated = [match for match in matches if not (match.starts_at or match.due_by or match.postponed)]
        listed = [*dated, *_next_round(snapshot, undated)]
        sections.append(_group((_when(match, snapshot), _fixture_line(match, venues)) for match in listed))
    return "This week’s fixtures" if days and is_this_week else "The next fixtures", sections


def _next_round(snapshot: Snapshot, matches: Sequence[MatchSnapshot]) -> list[MatchSnapshot]:
    """Return the matches of a table's earliest unfinished round, and every knockout match whose sides are known."""
    in_table = {stage.pk for stage in snapshot.stages if not stage.is_knockout}
    current = min((match.round for match in matches if match.stage_id in in_table), default=0)
    chosen = (match for match in matches if match.stage_id not in in_table or match.round == current)
    return sorted(chosen, key=_round_order)


def _results(snapshot: Snapshot, today: date) -> list[Section]:
    """Return the latest week's results if matches have dates, and otherwise every round's, the latest first."""
    done = [match for match in snapshot.matches if match.state == Match.State.DONE and match.outcome != "bye"]
    days = {match.id: _day(at, snapshot) for match in done if (at := match.starts_at or match.opens_at)}
    # A match that was played early, or given as a walkover, still has its later date.
    past = [day for day in days.values() if day <= today]
    end = max(past) if past else min(days.values(), default=today)
    listed = sorted((match for match in done if match.id not in days), key=_round_order)
    rounds = _group((_round_name(match, snapshot), _result_line(match)) for match in listed)[::-1]
    dated = sorted(
        (match for match in done if match.id in days and end - _WEEK < days[match.id] <= end), key=_date_order
    )
    nights = _group((_result_heading(match, snapshot), _result_line(match)) for match in dated)
    champion = snapshot.entries.get(snapshot.competition.champion_id or 0)
    return [*([Section("", [f"Won by {champion}"])] if champion else []), *rounds, *nights]


def _table(snapshot: Snapshot) -> list[Section]:
    if not snapshot.stages or snapshot.stages[0].is_knockout or not any(match.has_result for match in snapshot.matches):
        return []
    stage, scheme, sections = snapshot.stages[0], snapshot.competition.scheme, []
    for group in [0] if snapshot.options.places else snapshot.groups_of(stage):
        lines, basis = [], scheme.first_criterion.label
        for place, entry, ranked, table, *_ in placings.stage_placings(snapshot, stage, group):
            assert ranked is not None
            assert table is not None
            figure = layout.format_figure(table.value(entry.id, table.criteria[0]))
            note = "withdrew" if entry.withdrew_in == 1 else f"played {len(ranked.record.matches)}"
            lines.append(f"{place}. {entry}: {figure} ({note})")
            basis = scheme.first_criterion.label + (", on average" if table.by_the_match else "")
        sections.append(Section(" · ".join(filter(None, [layout.group_heading(snapshot, stage, group), basis])), lines))
    return sections


def _fixture_line(match: MatchSnapshot, venues: Mapping[int, str]) -> str:
    note = "postponed" if match.postponed else "online" if match.online else venues.get(match.id)
    return " v ".join(side.name for side in match.sides) + (f" ({note})" if note else "")


def _result_line(match: MatchSnapshot) -> str:
    if match.outcome != Match.Outcome.PLAYED:
        present = [side.name for side in match.sides if side.entry and not side.absent]
        verdict = f"walkover to {join_with_and(present)}" if present else "not played"
        return f"{' v '.join(side.name for side in match.sides)}: {verdict}"
    # Without the colon, the score of a team such as "Red Lion 2" would run into its name.
    colon = ":" if any(side.name[-1:].isdigit() for side in match.sides) else ""
    return ", ".join(f"{side.name}{colon} {side.figure}" for side in match.sides)


def _when(match: MatchSnapshot, snapshot: Snapshot) -> str:
    zone = snapshot.competition.zone
    if match.starts_at:
        return date_format(match.starts_at.astimezone(zone), "l j F, H:i T" if match.online else "l j F, H:i")
    if match.due_by:
        return f"To play by {date_format(match.due_by.astimezone(zone), 'l j F')}"
    return _round_name(match, snapshot)


def _result_heading(match: MatchSnapshot, snapshot: Snapshot) -> str:
    return date_format(_day(match.starts_at, snapshot), "l j F") if match.starts_at else _round_name(match, snapshot)


def _round_name(match: MatchSnapshot, snapshot: Snapshot) -> str:
    stage = next(stage for stage in (*snapshot.stages, *snapshot.play_offs) if stage.pk == match.stage_id)
    return match.label if stage.number == 1 else f"{stage}: {match.label}"


def _day(moment: datetime | None, snapshot: Snapshot) -> date:
    return moment.astimezone(snapshot.competition.zone).date() if moment else date.min


def _date_order(match: MatchSnapshot) -> tuple[float, int]:
    moment = match.starts_at or match.due_by
    return moment.timestamp() if moment else 0, match.id


def _round_order(match: MatchSnapshot) -> tuple[int, bool, int, bool, str, int]:
    is_last = match.bracket == Match.Bracket.FINAL
    return match.stage_id, is_last, match.round, match.bracket == Match.Bracket.MAIN, match.label, match.id


def _group(headed_lines: Iterable[tuple[str, str]]) -> list[Section]:
    runs = groupby(headed_lines, key=lambda headed: headed[0])
    return [Section(heading, [line for _, line in run]) for heading, run in runs]


def _join(sections: Sequence[Section], name: str) -> str:
    """Return one competition's sections as text under its `name`, cut short at `MAX_LINES`."""
    blocks, room = [], MAX_LINES
    for heading, lines in sections:
        if room > 0:
            blocks.append("\n".join(filter(None, [heading, *lines[:room]])))
        room -= len(lines)
    text = "\n\n".join(blocks) + (f"\n…and {-room:,} more" if room < 0 else "")
    return f"{name}\n{text}" if name else text
