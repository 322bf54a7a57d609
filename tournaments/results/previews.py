"""What a correction would change, found by making it and rolling it back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from tournaments.clubs.permissions import Power, require
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.later_matches import ChoiceNeeded, Later
from tournaments.competitions.progress.processing import dry_run, process_pending
from tournaments.competitions.snapshots import MatchSnapshot, Snapshot, group_name
from tournaments.competitions.standings.placings import overall_placings, stage_placings
from tournaments.competitions.standings.promotion import promotion_changes
from tournaments.models import Competition, Match, Rating, User
from tournaments.models.ratings import round_rating
from tournaments.ratings import rebuilding
from tournaments.results import cards
from tournaments.results.match_score import format_score

T = TypeVar("T")


@dataclass(frozen=True)
class ValueChange(Generic[T]):
    name: str
    before: T | None
    after: T | None


@dataclass(frozen=True)
class CorrectionPreview:
    #: Later matches that have begun. The changes below are those that voiding them would bring.
    affected: list[int]
    matches: list[ValueChange[str]]
    #: The games on the card of the match that is being corrected.
    games: list[ValueChange[str]]
    places: list[ValueChange[int]]
    ratings: list[ValueChange[int]]
    #: Sentences on entries that a closed season would now send to another division.
    promotion: list[str]
    #: Too many results follow this one to replay here, so `ratings` cannot list what would change.
    long_replay: bool

    @property
    def erases_card(self) -> bool:
        return bool(self.games) and all(each.after is None for each in self.games) and self.games[0].name == "Game 1"


class _Snapshot(NamedTuple):
    #: In these four, each value has its name beside it.
    matches: dict[object, tuple[str, str]]
    games: dict[object, tuple[str, str]]
    places: dict[object, tuple[str, int]]
    ratings: dict[object, tuple[str, int]]
    promotion: list[str]


def preview_correction(actor: User, match: Match, change: Callable[[Later | None], object]) -> CorrectionPreview:
    """Return what a change to this match's result would do."""
    club = match.stage.competition.club
    organising = require(actor, club, Power.SCORE).has(Power.ORGANISE)
    affected = []
    with dry_run(club):
        before = _snapshot(reload_match(match))
        try:
            change(None)
        except ChoiceNeeded as choice:
            affected = choice.affected
            if organising:
                change("void")
        process_pending(club)
        after, long_replay = _snapshot(reload_match(match)), rebuilding.progress(club) is not None
    return CorrectionPreview(
        affected,
        # An online event may pair a new round here. That is not a change to anything that there was.
        [each for each in _changes(before.matches, after.matches) if each.before],
        _changes(before.games, after.games),
        [each for each in _changes(before.places, after.places) if each.before and each.after],
        _changes(before.ratings, after.ratings),
        [sentence for sentence in after.promotion if sentence not in before.promotion],
        long_replay,
    )


def _snapshot(match: Match) -> _Snapshot:
    sheet, stored = Snapshot(match.stage.competition), cards.load_results(match)
    ratings = Rating.objects.filter(player__club=sheet.competition.club).order_by("player__sort_key", "pool")
    # One game between fixed players says no more than the match's own line does.
    has_card = len(stored) > 1 or sheet.competition.entry_kind == Competition.EntryKind.TEAM
    games = cards.describe_games(match, cards.build_card(stored) if has_card else None)
    return _Snapshot(
        {each.id: (each.label, _in_words(each)) for each in sheet.matches},
        {each.label: (each.label, each.score) for each in games},
        _places(sheet),
        {
            (player, pool): (name, int(round_rating(value)))
            for player, pool, name, value in ratings.values_list("player", "pool", "player__name", "value")
        },
        promotion_changes(sheet.competition.season) if sheet.competition.season else [],
    )


def _places(sheet: Snapshot) -> dict[object, tuple[str, int]]:
    """Return the places in each table of the first stage, and the final places where those are something else."""
    first, tables = sheet.stages[0], {}
    groups = sheet.groups_of(first)
    if not first.is_knockout:
        tables = {group_name(group) if len(groups) > 1 else "": stage_placings(sheet, first, group) for group in groups}
        if len(groups) > 1 and sheet.options.places:
            tables["overall table"] = stage_placings(sheet, first)
    if sheet.competition.state == Competition.State.FINISHED and (len(sheet.stages) > 1 or "" not in tables):
        tables["final place" if tables else ""] = overall_placings(sheet)
    return {
        (table, each.entry.id): (f"{each.entry.name} ({table})" if table else each.entry.name, each.place)
        for table, placed in tables.items()
        for each in placed
    }


def _in_words(match: MatchSnapshot) -> str:
    if match.state == Match.State.VOID and not match.entries:
        return "Not needed"
    parts = [" v ".join(side.name for side in match.sides)]
    for label, name in (("", "games"), ("points ", "points"), ("hang jacks ", "hang_jacks")):
        if None not in (figures := [getattr(side, name) for side in match.sides]):
            parts.append(label + format_score(figures))
    absent = [
        entry.name for side in match.sides if side.absent for entry in side.entries if entry is not side.came_alone
    ]
    if absent:
        parts.append(f"{' and '.join(absent)} absent")
    return ", ".join(parts)


def _changes(before: dict[object, tuple[str, T]], after: dict[object, tuple[str, T]]) -> list[ValueChange[T]]:
    return [
        ValueChange(name, before[key][1] if key in before else None, after[key][1] if key in after else None)
        for key, (name, _) in (before | after).items()
        if before.get(key) != after.get(key)
    ]
