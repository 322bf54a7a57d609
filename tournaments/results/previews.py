"""Previews what a correction would change, by making it in a transaction that is rolled back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from engine.text.words import join_with_and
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
from tournaments.results.table_cards import splitting

T = TypeVar("T")


@dataclass(frozen=True)
class ValueChange(Generic[T]):
    name: str
    before: T | None
    after: T | None


@dataclass(frozen=True)
class CorrectionPreview:
    #: The ids of affected later matches that have begun. The changes below assume that they are voided.
    affected: list[int]
    matches: list[ValueChange[str]]
    #: The games on the card of the match that is being corrected.
    games: list[ValueChange[str]]
    places: list[ValueChange[int]]
    ratings: list[ValueChange[int]]
    #: A sentence for each entry that a closed season would now send to a different division.
    promotion: list[str]
    #: True if too many results follow the corrected one to replay at once, so `ratings` cannot list what would change.
    long_replay: bool

    @property
    def erases_card(self) -> bool:
        return bool(self.games) and all(game.after is None for game in self.games) and self.games[0].name == "Game 1"


class _State(NamedTuple):
    #: Each dictionary maps a key to a display name and a value.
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
        before = _capture_state(reload_match(match))
        try:
            change(None)
        except ChoiceNeeded as choice:
            affected = choice.affected
            if organising:
                change("void")
        process_pending(club)
        after, long_replay = _capture_state(reload_match(match)), rebuilding.progress(club) is not None
    return CorrectionPreview(
        affected,
        # An online event may pair a new round during the dry run. Its new matches are not listed as changes.
        [diff for diff in _diff(before.matches, after.matches) if diff.before],
        _diff(before.games, after.games),
        [diff for diff in _diff(before.places, after.places) if diff.before and diff.after],
        _diff(before.ratings, after.ratings),
        [sentence for sentence in after.promotion if sentence not in before.promotion],
        long_replay,
    )


def _capture_state(match: Match) -> _State:
    snapshot, stored = Snapshot(match.stage.competition), cards.load_results(match)
    ratings = Rating.objects.filter(player__club=snapshot.competition.club).order_by("player__sort_key", "pool")
    # A card of one game between fixed players would only repeat the match's score.
    has_card = len(stored) > 1 or snapshot.competition.entry_kind == Competition.EntryKind.TEAM
    games = splitting.describe_results(match) or cards.describe_games(
        match, cards.build_card(stored) if has_card else None
    )
    return _State(
        {row.id: (row.label, _describe_match(row)) for row in snapshot.matches},
        {game.label: (game.label, game.score) for game in games},
        _places(snapshot),
        {
            (player, pool): (name, int(round_rating(value)))
            for player, pool, name, value in ratings.values_list("player", "pool", "player__name", "value")
        },
        promotion_changes(snapshot.competition.season) if snapshot.competition.season else [],
    )


def _places(snapshot: Snapshot) -> dict[object, tuple[str, int]]:
    """Return the places in each first-stage table, and the final places if those are decided separately."""
    first, tables = snapshot.stages[0], {}
    groups = snapshot.groups_of(first)
    if not first.is_knockout:
        for group in groups:
            tables[group_name(group) if len(groups) > 1 else ""] = stage_placings(snapshot, first, group)
        if len(groups) > 1 and snapshot.options.places:
            tables["overall table"] = stage_placings(snapshot, first)
    if snapshot.competition.state == Competition.State.FINISHED and (len(snapshot.stages) > 1 or "" not in tables):
        tables["final place" if tables else ""] = overall_placings(snapshot)
    return {
        (table, row.entry.id): (f"{row.entry.name} ({table})" if table else row.entry.name, row.place)
        for table, placings in tables.items()
        for row in placings
    }


def _describe_match(match: MatchSnapshot) -> str:
    if match.state == Match.State.VOID and not match.entries:
        return "Not needed"
    parts = [" v ".join(side.name for side in match.sides)]
    scores = [("", "points")] if match.sides[0].by_points else [("", "games"), ("points ", "points")]
    for label, name in (*scores, ("hang jacks ", "hang_jacks")):
        if None not in (figures := [getattr(side, name) for side in match.sides]):
            parts.append(label + format_score(figures))
    absent = [
        entry.name for side in match.sides if side.absent for entry in side.entries if entry is not side.came_alone
    ]
    if absent:
        parts.append(f"{join_with_and(absent)} absent")
    return ", ".join(parts)


def _diff(before: dict[object, tuple[str, T]], after: dict[object, tuple[str, T]]) -> list[ValueChange[T]]:
    return [
        ValueChange(name, before[key][1] if key in before else None, after[key][1] if key in after else None)
        for key, (name, _) in (before | after).items()
        if before.get(key) != after.get(key)
    ]
