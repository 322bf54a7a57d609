"""Plans the import of a member list. An existing player is updated, and a blank cell changes nothing."""

import re
from collections.abc import Sequence
from functools import partial

from core.errors import Invalid
from engine.text.words import join_with_and
from tournaments.clubs import players
from tournaments.models import Club
from tournaments.names import clean_name
from tournaments.spreadsheets.importing.members import matching, phones
from tournaments.spreadsheets.importing.members.matching import MemberRow, is_same_detail
from tournaments.spreadsheets.importing.plan import ImportPlan
from tournaments.spreadsheets.importing.roster import Competitor, Roster
from tournaments.spreadsheets.progress import Progress, track_progress
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import clean_cell, parse_number, text_key
from tournaments.spreadsheets.reading.wording import format_count, quote

_LABELS = {"email": "e-mail", "phone": "phone", "number": "number", "start_rating": "starting rating"}
_NO_VALUE = marks.BLANK | {"unrated"}


def plan_members(club: Club, lines: Sequence[SheetLine], report: ImportReport, progress: Progress) -> ImportPlan:
    roster = Roster.for_players(club, report)
    rows = [member for line in track_progress(lines, len(lines), progress) if (member := _read_member(line))]
    members = matching.merge_repeated_rows(rows)
    identified = matching.identify_members(members, roster)
    roster.ask_about_near_duplicates()

    _complete_phones(club, members, identified, roster)

    plan, added = ImportPlan(), []
    for (line, _, details), competitor in zip(members, identified, strict=True):
        if competitor is None or line.at_fault:
            continue
        player = competitor.resolved
        changes = {name: (player.details.get(name), details[name]) for name in _LABELS if name in details}
        changes = {name: (old, new) for name, (old, new) in changes.items() if not is_same_detail(name, old, new)}
        if player.pk is None:
            player.details |= details
            added.append(player)
            report.add_read_back(partial(_describe_player, player))
        elif changes:
            plan.updates[player.pk] = changes
            words = (f"{_LABELS[name]} from {_format(old)} to {_format(new)}" for name, (old, new) in changes.items())
            report.add_change(f"{line.where()} changes {player.name}’s {join_with_and(words)}.")
        else:
            report.known += 1
        if player.pk and details.get("bot", player.details["bot"]) != player.details["bot"]:
            report.pass_over(line.where("bot"), "an import does not change whether a player is a bot, or its level.")
        plan.listed += [player.pk] if player.pk and player.details["imported_by"] else []

    plan.players = roster.collect_new(added)
    report.add_count(len(plan.updates), "change to a player’s details", "changes to players’ details")
    if restarted := sum("start_rating" in fields for fields in plan.updates.values()):
        report.notes.append(f"{format_count(restarted, 'player')} will start from a new rating, so ratings may change.")
    blank = sum("start_rating" not in player.details for player in plan.players)
    if blank and lines[0].has("rating"):
        report.notes.append(f"No rating is given for {format_count(blank, 'new player')}, who will start at 1500.")
    return plan


def _complete_phones(
    club: Club, members: Sequence[MemberRow], identified: Sequence[Competitor | None], roster: Roster
) -> None:
    """Replace each row's `PhoneCell` with the number to store. A mangled copy of a stored number is dropped."""
    given = []
    for (_, _, details), competitor in zip(members, identified, strict=True):
        cell = details.pop("phone", None)
        if cell and competitor and not phones.is_mangled_copy(cell, competitor.resolved.details.get("phone", "")):
            given.append((details, cell))
    stored = (player.details["phone"] for player in roster.known)
    prefixes = phones.choose_prefixes([cell for _, cell in given], stored, club.time_zone, roster.report)
    for details, cell in given:
        details["phone"] = (prefixes.get(len(cell.text), "") if cell.is_quantity else "") + cell.text


def _describe_player(player: Competitor) -> str:
    details = [f"{words} {_format(player.details[name])}" for name, words in _LABELS.items() if name in player.details]
    bot = [f"a bot of level {level}"] if (level := player.details.get("bot")) else []
    return ", ".join([player.name, *details, *bot])


def _format(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value or "none")


def _read_member(line: SheetLine) -> MemberRow | None:
    name = _read_name(line)
    readers = {"email": _parse_email, "number": _parse_membership_number, "rating": _parse_rating, "bot": _parse_level}
    given = [column for column in readers if marks.normalize(line[column]) not in _NO_VALUE]
    details = {column.replace("rating", "start_rating"): line.read(column, readers[column]) for column in given}
    if not name or line.at_fault:
        return None
    phone = phones.read_phone(line)
    return MemberRow(line, name, details | ({"phone": phone} if phone else {}))


def _read_name(line: SheetLine) -> str | None:
    """Return a row's full name, joined from its name columns.

    Beside a column for one part of the name, a "Name" column is the other part, unless it already holds the full name.
    """
    columns = [column for column in ("name", "first_name", "last_name") if line.has(column)]
    whole, first, last = (line.read(column, clean_cell) or "" for column in ("name", "first_name", "last_name"))
    if line.at_fault:
        return None
    if not (whole or first or last):
        line.fault(columns[0], "the name is missing.")
        return None
    words = set(map(text_key, re.split(r"[\s,]+", whole)))
    has_first, has_last = (len(words) > 1 and set(map(text_key, part.split())) <= words for part in (first, last))
    if whole and first and last and not has_last and text_key(whole) != text_key(first):
        line.fault("last_name", f"{quote(last)} is not part of {quote(whole)}, in {line.column('name')}.")
    parts = [whole] if has_last and (has_first or last) else [first or whole, last or (whole if first else "")]
    return line.read(next(column for column in columns if line[column]), lambda _: clean_name(" ".join(parts)))


def _parse_email(text: str) -> str:
    try:
        return players.clean_email(clean_cell(text).removeprefix("mailto:"))
    except Invalid as refusal:
        raise Invalid(f"{quote(text)} is not an e-mail address.") from refusal


def _parse_membership_number(text: str) -> str:
    return players.clean_number(" ".join(clean_cell(text).split()).removesuffix(".0"))


def _parse_rating(text: str) -> float:
    """Parse a rating, ignoring a trailing "?" or "*", which only marks it as provisional."""
    return players.clean_rating(parse_number(text.rstrip("?*")))


def _parse_level(text: str) -> str:
    return players.clean_level(text.casefold())
