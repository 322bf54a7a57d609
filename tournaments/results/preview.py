"""What a correction would change, found by making it and rolling it back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from tournaments.clubs.permissions import Power, require
from tournaments.competitions.consequences import ChoiceNeeded, Later
from tournaments.competitions.processing import process_pending, rehearsing
from tournaments.competitions.sheet import MatchLine, Sheet
from tournaments.competitions.standings import standings
from tournaments.models import Competition, Rating, User
from tournaments.models.ratings import shown_rating

T = TypeVar("T")


@dataclass(frozen=True)
class Change(Generic[T]):
    name: str
    before: T | None
    after: T | None


@dataclass(frozen=True)
class Preview:
    #: Later matches that have begun. The changes below are those that voiding them would bring.
    affected: list[int]
    matches: list[Change[str]]
    places: list[Change[int]]
    ratings: list[Change[int]]


class _Snapshot(NamedTuple):
    matches: dict[object, tuple[str, str]]
    places: dict[object, tuple[str, int]]
    ratings: dict[object, tuple[str, int]]


def preview(actor: User, competition: Competition, change: Callable[[Later | None], object]) -> Preview:
    organising = require(actor, competition.club, Power.SCORE).has(Power.ORGANISE)
    affected = []
    with rehearsing(competition.club):
        before = _snapshot(competition)
        try:
            change(None)
        except ChoiceNeeded as choice:
            affected = choice.affected
            if organising:
                change("void")
        process_pending(competition.club)
        after = _snapshot(competition)
    # An online event may pair a new round here. That is not a change to anything that there was.
    matches = [each for each in _changes(before.matches, after.matches) if each.before]
    places = _changes(before.places, after.places) if before.places and after.places else []
    return Preview(affected, matches, places, _changes(before.ratings, after.ratings))


def _snapshot(competition: Competition) -> _Snapshot:
    sheet = Sheet(Competition.objects.get(pk=competition.pk))
    ratings = Rating.objects.filter(player__club=competition.club).values_list(
        "player", "pool", "player__name", "value"
    )
    # Places in a knockout mean little until it is over.
    finished = sheet.competition.state == Competition.State.FINISHED
    return _Snapshot(
        {match.id: (match.label, _in_words(match)) for match in sheet.matches},
        {each.entry.id: (each.entry.name, each.place) for each in standings(sheet) if each.ranked or finished},
        {(player, pool): (name, int(shown_rating(value))) for player, pool, name, value in ratings},
    )


def _in_words(match: MatchLine) -> str:
    score = "–".join(str(side.games) for side in match.sides if side.games is not None)
    absent = " and ".join(side.name for side in match.sides if side.absent)
    return ", ".join(
        filter(None, [" v ".join(side.name for side in match.sides), score, absent and f"{absent} absent"])
    )


def _changes(before: dict[object, tuple[str, T]], after: dict[object, tuple[str, T]]) -> list[Change[T]]:
    return [
        Change(name, before[key][1] if key in before else None, after[key][1] if key in after else None)
        for key, (name, _) in (after | before).items()
        if before.get(key) != after.get(key)
    ]
