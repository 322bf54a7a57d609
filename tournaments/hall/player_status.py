"""Finds what one player has to do next: check in, go to a table, wait in the queue, or sit a round out."""

import math
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from engine.text.words import join_with_and
from tournaments.competitions.entries.late_entries import starts_in_round
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.hall import table_calls
from tournaments.hall.floor import Whereabouts, rest_filter
from tournaments.models import Call, Competition, Entry, Hall, Match, Pad, Pick, Player, Result, Side
from tournaments.results import reports
from tournaments.results.match_score import parse_report


class ReportInWords(NamedTuple):
    """One side's reported score, such as "Ann Lee won" and "2–1"."""

    side: Side
    verdict: str
    figures: str


class OpenMatch(NamedTuple):
    """One of a player's open matches."""

    match: Match
    side: Side
    call: Call | None
    #: The match's place in the hall's queue, from 1, or None if it is not queued.
    in_queue: int | None
    held: bool
    #: In a team, only the captain may report.
    may_report: bool
    has_pad: bool
    reports: list[ReportInWords]
    against: str
    venue: str
    #: The player's own table, if their team is called to a block of tables and has named its line-up.
    own_table: int | None


def name_opponents(match: Match, player: Player) -> str:
    """Name the match's other sides. The text is empty while none of them is known."""
    return join_with_and(side for side in match.sides.all() if side.entry and player not in side.players)


def venue_of(match: Match) -> str:
    return "" if match.online else str(match.venue or match.stage.competition.venue)


def describe_reports(match: Match) -> list[ReportInWords]:
    scores = [(match.sides.all()[report.position], parse_report(report)) for report in match.reports.all()]
    return [
        ReportInWords(side, score.verdict(match), score.in_words(match, winner_first=True)) for side, score in scores
    ]


def player_matches(player: Player) -> QuerySet[Match]:
    """Return the player's matches, including those of a drive in which they are the side's `partner`."""
    sides = Side.objects.filter(Q(entry__players=player) | Q(partner__players=player))
    return matches_with_sides().filter(pk__in=sides.values("match"))


def open_matches(player: Player) -> list[OpenMatch]:
    """Return each of the player's matches that has a report, and their next match to play in each event."""
    rows = player_matches(player).filter(state__in=Match.OPEN)
    matches = list(rows.select_related("venue").prefetch_related("reports"))
    called = Call.objects.filter(match__in=matches, ended_at=None).select_related("hall")
    calls = {call.match_id: call for call in called}
    pads = set(Pad.objects.filter(match__in=matches, attempt=F("match__attempt")).values_list("match", flat=True))
    boards = dict(Pick.objects.filter(player=player, side__match__in=calls).values_list("side__match", "board"))
    upcoming, listed_events = [], set()
    matches.sort(
        key=lambda row: (row.pk not in calls, row.state != "reported", row.pk not in pads, _order_of_play(row))
    )
    for match in matches:
        competition, call = match.stage.competition, calls.get(match.pk)
        if competition.pk in listed_events and match.state == Match.State.READY:
            continue
        listed_events.add(competition.pk if match.state == Match.State.READY else 0)
        hall = Hall.objects.filter(competition=competition).first()
        queue = [queued.match for queued in table_calls.load_queue(hall)] if hall and not call else []
        side = next(side for side in match.sides.all() if player in side.players)
        place = queue.index(match.pk) + 1 if match.pk in queue else None
        held, may_report = bool(hall and hall.held), reports.find_own_side(player, match) is not None
        table = call.block.table_for(boards[match.pk]) if call and call.size > 1 and match.pk in boards else None
        details = describe_reports(match), name_opponents(match, player), venue_of(match), table
        upcoming.append(OpenMatch(match, side, call, place, held, may_report, match.pk in pads, *details))
    return upcoming


def _order_of_play(match: Match) -> tuple[bool, float, int, int]:
    """Return a key that sorts matches by their dates, since a fixture that has been moved keeps its round."""
    when = match.starts_at or match.due_by
    return match.postponed, when.timestamp() if when else math.inf, match.round, match.pk


def current_rests(player: Player) -> list[Whereabouts]:
    """Return a bye, or a match whose opponent is unknown, for each hall event where the player has nothing to play."""
    matches = player_matches(player).filter(
        stage__competition__state=Competition.State.RUNNING, stage__competition__hall__isnull=False
    )
    playing = matches.filter(state__in=Match.OPEN, online=False).values("stage__competition")
    rests: dict[int, Whereabouts] = {}
    for match in matches.filter(rest_filter()).exclude(stage__competition__in=playing):
        rests.setdefault(match.stage.competition_id, Whereabouts(player, match, None, ""))
    return list(rests.values())


def entries_to_check_in(player: Player) -> list[Entry]:
    entries = player.entries.filter(competition__state=Competition.State.DRAFT, competition__hall__check_in_open=True)
    return list(entries.filter(absent=False).select_related("competition"))


def absences(player: Player) -> list[Entry]:
    """Return the player's entries that were marked absent from an event which they could still join."""
    entries = player.entries.filter(absent=True).exclude(competition__state=Competition.State.FINISHED)
    return list(entries.select_related("competition"))


def late_starts(player: Player) -> list[tuple[Entry, int]]:
    """Return each entry that has joined an event between its rounds, with the round in which it starts."""
    entries = player.entries.filter(competition__state=Competition.State.RUNNING).select_related("competition")
    return [(entry, number) for entry in entries if (number := starts_in_round(entry))]


def last_result(player: Player) -> Match | None:
    results = Result.objects.counted().filter(match__in=player_matches(player).filter(state=Match.State.DONE))
    return matches_with_sides().filter(pk__in=results.order_by("-played_at", "-pk").values("match")[:1]).first()
