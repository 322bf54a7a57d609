"""Closes a season, and creates the next season with promotion and relegation applied."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from django.utils import timezone

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from engine.text.words import join_with_and
from tournaments.clubs.audit_log import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.entries.registration import remove_entry
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.competitions.setup import current_settings
from tournaments.competitions.standings import promotion
from tournaments.leagues import fixtures, seasons
from tournaments.models import Competition, Entry, Season, User
from tournaments.money.terms import copy_terms

_CARRIED_OVER = (*seasons.LEAGUE_RULES, "time_zone", "weekday", "match_time", "weeks", "has_cup")


class PromotionWarning(NamedTuple):
    """A warning that next season has entries in other divisions than a closed season's tables now give them."""

    season: Season
    sentences: list[str]
    can_follow: bool

    @property
    def seen(self) -> str:
        return fingerprint(self.sentences)


def promotion_warnings(season: Season) -> list[PromotionWarning]:
    """Return a `PromotionWarning` for each of this season and the previous season that needs one."""
    return [
        PromotionWarning(closed, [item.sentence for item in disagreements], _can_follow(closed, disagreements))
        for closed in (season.previous, season)
        if closed and closed.closed_at and (disagreements := promotion.find_disagreements(closed))
    ]


def unfinished_competitions(season: Season) -> list[Competition]:
    return [event for event in (*season.divisions, season.cup) if event and event.state != Competition.State.FINISHED]


def default_next_start(season: Season) -> date:
    return season.starts_on + timedelta(weeks=52)


def close_season(
    actor: User,
    season: Season,
    next_name: str = "",
    starts_on: date | None = None,
    moves: Mapping[int, int | None] | None = None,
) -> Season | None:
    """Close a season. If `next_name` is given, create the next season as a draft and return it.

    `moves` maps an entry's id to its next division's level, or to None if it leaves, and overrules the tables. It must
    include every entry whose division the tables leave undecided.
    """
    require(actor, season.club, Power.ORGANISE)
    with lock_and_process_results(season.club):
        season = seasons.reload_season(season)
        if Season.objects.filter(previous=season).exists() or (season.closed_at and not next_name):
            raise Conflict(f"{season} is already closed.")
        if unfinished := unfinished_competitions(season):
            name = unfinished[0].division
            raise Conflict(f"{name} has not finished. Enter its last results, or end it in its settings.")
        levels = _next_levels(season, moves or {}) if next_name else {}
        closed_at = season.closed_at or timezone.now()
        Season.objects.filter(pk=season.pk).update(closed_at=closed_at, verdicts=promotion.current_verdicts(season))
        audit(season.club, actor, "season.closed", season, f"Closed {season}")
        starts_on = starts_on or default_next_start(season)
        return _create_next_season(actor, season, next_name, starts_on, levels) if next_name else None


def settle_disagreements(actor: User, season: Season, *, follow: bool, seen: str | None = None) -> None:
    """Resolve a promotion warning. If `follow`, move next season's entries to match the tables, or else leave them."""
    require(actor, season.club, Power.ORGANISE)
    with lock_and_process_results(season.club):
        season = seasons.reload_season(season)
        disagreements = promotion.find_disagreements(season)
        require_unchanged(seen, fingerprint([item.sentence for item in disagreements]), "Promotion")
        if follow and disagreements and not _can_follow(season, disagreements):
            raise Conflict("Entries can be moved only before the fixtures are out, and once the tables decide them.")
        for item in disagreements if follow else ():
            # The entry's players were prefetched, so it can still be copied once its row has gone.
            remove_entry(actor, Entry.objects.get(pk=item.entry.pk))
            division = season.following.competitions.get(level=item.finisher.level)
            fixtures.copy_entry(actor, item.entry, division)
        Season.objects.filter(pk=season.pk).update(verdicts=promotion.current_verdicts(season))
        action = "Made the next season follow" if follow else "Kept the next season’s divisions despite"
        audit(season.club, actor, "season.promotion", season, f"{action} the tables of {season}")


def _can_follow(season: Season, disagreements: Sequence[promotion.Disagreement]) -> bool:
    levels = {division.level for division in season.following.divisions if division.state == Competition.State.DRAFT}
    return all({item.finisher.verdict, item.entry.competition.level} <= levels for item in disagreements)


def _next_levels(season: Season, moves: Mapping[int, int | None]) -> dict[int, int | None]:
    finishers = promotion.list_finishers(season)
    if not set(moves) <= {finisher.entry.id for finisher in finishers}:
        raise Invalid("Only this season’s entries can be moved.", "moves")
    if not set(moves.values()) <= {None, *range(1, len(season.divisions) + 1)}:
        raise Invalid(f"Give divisions from 1 to {len(season.divisions)}.", "moves")
    for finisher in finishers:
        if finisher.level_with and finisher.entry.id not in moves:
            names = join_with_and([finisher.entry, *finisher.level_with])
            raise Conflict(f"{names} are level on everything. Choose a division for each, or set a play-off.", "moves")
    return {finisher.entry.id: finisher.level for finisher in finishers} | dict(moves)


def _create_next_season(
    actor: User, old: Season, name: str, starts_on: date, levels: Mapping[int, int | None]
) -> Season:
    settings = {field: getattr(old, field) for field in _CARRIED_OVER} | {"name": name, "starts_on": starts_on}
    top, *others = old.divisions
    new = seasons.create_season(actor, old.club, old.league.name, current_settings(top), settings | {"previous": old})
    seasons.rename_division(actor, new.divisions[0], top.division)
    for level, division in enumerate(others, 2):
        seasons.create_division(actor, new, current_settings(division), level, division.division)
    new, entries = seasons.reload_season(new), Entry.objects.in_bulk(levels)
    copy_terms(old, new)
    for entry_id, next_level in levels.items():
        if next_level:
            fixtures.copy_entry(actor, entries[entry_id], new.divisions[next_level - 1])
    return new
