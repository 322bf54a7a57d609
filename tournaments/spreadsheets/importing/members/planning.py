"""A list of members. Someone whom the club already has is brought up to date, and a blank cell changes nothing."""

import re
from collections.abc import Sequence
from functools import partial

from core.errors import Invalid
from tournaments.clubs import players
from tournaments.models import Club
from tournaments.names import clean_name
from tournaments.spreadsheets.importing.members.matching import (
    MemberRow,
    identify_members,
    is_same_detail,
    merge_repeated_rows,
)
from tournaments.spreadsheets.importing.plan import ImportPlan, Progress, track_progress
from tournaments.spreadsheets.importing.roster import Competitor, Roster
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import clean_cell, comparison_key, parse_number
from tournaments.spreadsheets.reading.wording import format_count, quote

_WORDS = {"email": "e-mail", "number": "number", "start_rating": "starting rating"}


def plan_members(club: Club, lines: Sequence[SheetLine], report: ImportReport, progress: Progress) -> ImportPlan:
    roster = Roster.of_players(club, report)
    members = merge_repeated_rows([member for line in track_progress(lines, progress) if (member := _read(line))])
    found = identify_members(members, roster)
    roster.point_out_near_duplicates()

    plan, added = ImportPlan(), []
    for (line, _, details), named in zip(members, found, strict=True):
        if named is None or line.at_fault:
            continue
        who = named.real
        changes = {name: (who.details.get(name), details[name]) for name in _WORDS if name in details}
        changes = {name: (had, new) for name, (had, new) in changes.items() if not is_same_detail(name, had, new)}
        if who.pk is None:
            who.details |= details
            added.append(who)
            report.show(partial(_in_words, who))
        elif changes:
            plan.updates[who.pk] = changes
            words = (f"{_WORDS[name]} from {_shown(had)} to {_shown(new)}" for name, (had, new) in changes.items())
            report.change(f"{line.where()} changes {who.name}’s {' and '.join(words)}.")
        else:
            report.known += 1
        if who.pk and details.get("bot", who.details["bot"]) != who.details["bot"]:
            report.pass_over(line.where("bot"), "an import does not change whether a player is a bot, or its level.")
        plan.listed += [who.pk] if who.pk and who.details["imported_by"] else []

    plan.players = roster.new_among(added)
    report.add(len(plan.updates), "change to a player’s details", "changes to players’ details")
    if restarted := sum("start_rating" in each for each in plan.updates.values()):
        report.notes.append(
            f"{format_count(restarted, 'player')} will start from a new rating, and games will be replayed."
        )
    if lines and lines[0].has("rating") and (blank := sum("start_rating" not in each.details for each in plan.players)):
        report.notes.append(f"No rating is given for {format_count(blank, 'new player')}, who will start at 1500.")
    return plan


def _in_words(player: Competitor) -> str:
    details = [f"{words} {_shown(player.details[name])}" for name, words in _WORDS.items() if name in player.details]
    return ", ".join(
        [player.name, *details, *(f"a bot of level {each}" for each in [player.details.get("bot")] if each)]
    )


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value or "none")


def _read(line: SheetLine) -> MemberRow | None:
    name = _name(line)
    readers = {"email": _email, "number": _number, "rating": _rating, "bot": _level}
    given = [
        column
        for column in readers
        if not marks.is_blank(line[column]) and marks.normalize_mark(line[column]) != "unrated"
    ]
    details = {column.replace("rating", "start_rating"): line.read(column, readers[column]) for column in given}
    return MemberRow(line, name, details) if name and not line.at_fault else None


def _name(line: SheetLine) -> str | None:
    """Put a name together. Beside one part of a name, a column headed "Name" is the other part, unless it has both."""
    columns = [column for column in ("name", "first_name", "last_name") if line.has(column)]
    whole, first, last = (line.read(column, clean_cell) or "" for column in ("name", "first_name", "last_name"))
    if line.at_fault:
        return None
    if not (whole or first or last):
        line.fault(columns[0], "the name is missing.")
        return None
    words = set(map(comparison_key, re.split(r"[\s,]+", whole)))
    has_first, has_last = (len(words) > 1 and set(map(comparison_key, part.split())) <= words for part in (first, last))
    if whole and first and last and not has_last and comparison_key(whole) != comparison_key(first):
        line.fault("last_name", f"{quote(last)} is not part of {quote(whole)}, in {line.column('name')}.")
    parts = [whole] if has_last and (has_first or last) else [first or whole, last or (whole if first else "")]
    return line.read(next(column for column in columns if line[column]), lambda _: clean_name(" ".join(parts)))


def _email(text: str) -> str:
    try:
        return players.clean_email(clean_cell(text).removeprefix("mailto:"))
    except Invalid as refusal:
        raise Invalid(f"{quote(text)} is not an e-mail address.") from refusal


def _number(text: str) -> str:
    return players.clean_number(" ".join(clean_cell(text).split()).removesuffix(".0"))


def _rating(text: str) -> float:
    """A mark after a rating says only that it is provisional."""
    return players.clean_rating(parse_number(text.rstrip("?*")))


def _level(text: str) -> str:
    return players.clean_level(text.casefold())
