"""A list of members. Someone whom the club already has is brought up to date, and a blank cell changes nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tournaments.clubs import players
from tournaments.clubs.names import name_key
from tournaments.errors import Invalid
from tournaments.models import Club
from tournaments.spreadsheets.plan import Plan, Progress, watched
from tournaments.spreadsheets.reading.cells import as_typed, number, tidy
from tournaments.spreadsheets.reading.report import PREVIEW_ROWS, Report, counted, quoted
from tournaments.spreadsheets.reading.tables import Line
from tournaments.spreadsheets.roster import Named, Roster, read_name, split_nth

#: What people write in place of leaving a cell blank.
_NOTHING = ("-", "n/a", "na", "none", "unrated", "?")
_WORDS = {"email": "e-mail", "number": "number", "start_rating": "starting rating"}


class _Member(NamedTuple):
    line: Line
    name: str
    #: Only the fields that the row gives.
    details: dict[str, Any]


def plan_members(club: Club, lines: Sequence[Line], report: Report, progress: Progress) -> Plan:
    roster = Roster.of_players(club, report)
    members = _without_repeats([member for line in watched(lines, progress) if (member := _read(line))], report)
    found = _identify(members, roster)
    roster.point_out_near_duplicates()

    plan = Plan()
    report.show("Name", "E-mail", "Rating", "Number", "Import")
    for member, named in zip(members, found, strict=True):
        who, details = named.real, member.details
        changes = {name: (who.details.get(name), details[name]) for name in _WORDS if name in details}
        changes = {name: (had, new) for name, (had, new) in changes.items() if not _same(name, had, new)}
        if who.pk is None:
            who.details |= details
        elif changes and not who.details["anonymous"]:
            plan.updates[who.pk] = changes
        else:
            report.known += 1
            continue
        if len(report.preview) <= PREVIEW_ROWS:
            rating = f"{details['start_rating']:g}" if "start_rating" in details else ""
            what = f"Changes {', '.join(map(_WORDS.__getitem__, changes))}" if who.pk else "New"
            report.show(who.name, details.get("email", ""), rating, details.get("number", ""), what)

    plan.players = roster.new
    roster.count_new()
    report.add(len(plan.updates), "change to a player’s details", "changes to players’ details")
    if restarted := sum("start_rating" in each for each in plan.updates.values()):
        report.notes.append(f"{counted(restarted, 'player')} will start from a new rating, and games will be replayed.")
    if lines and lines[0].has("rating") and (blank := sum("start_rating" not in each.details for each in plan.players)):
        report.notes.append(f"No rating is given for {counted(blank, 'new player')}, who will start at 1500.")
    return plan


def _read(line: Line) -> _Member | None:
    if line["name"] or not line.has("first_name"):
        name = line.read("name", read_name)
    else:
        name = line.read("first_name" if line["first_name"] else "last_name", lambda _: _full_name(line))
    if name is None and not line.at_fault:
        line.fault("name" if line.has("name") else "first_name", "the name is missing.")
    readers = {"email": _email, "number": _number, "rating": _rating, "bot": _level}
    given = [column for column in readers if line[column] and tidy(line[column]).casefold() not in _NOTHING]
    details = {column.replace("rating", "start_rating"): line.read(column, readers[column]) for column in given}
    return _Member(line, name, details) if name and not line.at_fault else None


def _full_name(line: Line) -> str:
    return read_name(f"{as_typed(line['first_name'])} {as_typed(line['last_name'])}")


def _email(text: str) -> str:
    try:
        return players.clean_email(as_typed(text).removeprefix("mailto:"))
    except Invalid as refusal:
        raise Invalid(f"{quoted(text)} is not an e-mail address.") from refusal


def _number(text: str) -> str:
    return players.clean_number(" ".join(as_typed(text).split()).removesuffix(".0"))


def _rating(text: str) -> float:
    return players.clean_rating(number(text))


def _level(text: str) -> str:
    return players.clean_level(text.casefold())


def _same(name: str, one: Any, other: Any) -> bool:
    if one is None or name == "start_rating":
        return bool(one == other)
    return bool(
        players.number_key(one) == players.number_key(other) if name == "number" else one.lower() == other.lower()
    )


def _differ(one: dict[str, Any], other: dict[str, Any], name: str) -> bool:
    return bool(one.get(name) and other.get(name)) and not _same(name, one[name], other[name])


def _without_repeats(members: Sequence[_Member], report: Report) -> list[_Member]:
    """Rows of one name are one person, unless their numbers or addresses differ."""
    kept: list[_Member] = []
    by_name: dict[str, list[_Member]] = {}
    by_number: dict[str, _Member] = {}
    for member in members:
        namesakes = by_name.setdefault(name_key(member.name), [])
        telling = ("number", "email")
        alike = (
            each for each in namesakes[:50] if not any(_differ(each.details, member.details, by) for by in telling)
        )
        person = next(alike, member)
        if _differ(person.details, member.details, "start_rating"):
            member.line.fault("rating", f"row {person.line.number} gives {member.name} another rating.")
        key = players.number_key(member.details.get("number", ""))
        if key and by_number.setdefault(key, person) is not person:
            member.line.fault("number", f"row {by_number[key].line.number} has the same number.")
        if person is member:
            kept.append(member)
            namesakes.append(member)
        else:
            person.details.update(member.details)
    if repeats := len(members) - len(kept):
        report.notes.append(f"Names that stand twice are taken as one person, in {counted(repeats, 'row')}.")
    return kept


def _identify(members: Sequence[_Member], roster: Roster) -> list[Named]:
    """A number or an address settles who is who. Then names do, among those who are left."""
    numbered = {players.number_key(each.details["number"]): each for each in roster.known if each.details["number"]}
    sure: list[Named | None] = []
    taken: set[Named | None] = set()
    for line, name, details in members:
        called, holder = roster.called(name), numbered.get(players.number_key(details.get("number", "")))
        if holder and holder not in called and name_key(holder.name) != name_key(split_nth(name)[0]):
            line.fault("number", f"this is the number of {holder.name}. To rename a player, use their page.")
        by_email = (
            each
            for each in called
            if _same("email", details.get("email"), each.details["email"])
            and not _differ(details, each.details, "number")
        )
        sure.append(holder or next(by_email, None))
        taken.add(sure[-1])

    found = []
    for (line, name, details), named in zip(members, sure, strict=True):
        if named is None:
            free = [each for each in roster.called(name) if each not in taken]
            free = [each for each in free if not _differ(details, each.details, "number")]
            # With nothing to change, it does not matter which of several is meant.
            named = roster.choose(free if details else free[:1], name, line, "name") or roster.add(name)
            taken.add(named)
        found.append(named)
    return found
