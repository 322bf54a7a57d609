"""Ending a season, and starting the next from it."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from django.utils import timezone

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.entries.registration import remove_entry
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.competitions.setup import current_settings
from tournaments.competitions.standings import promotion
from tournaments.leagues import fixtures, seasons
from tournaments.models import Competition, Entry, Season, User

_CARRIED_OVER = (
    *("time_zone", "weekday", "match_time", "weeks", "has_cup", "movers"),
    *("window_days", "grace_minutes", "at_deadline", "squad_limit", "rating_cap", "transfers"),
)


class PromotionWarning(NamedTuple):
    """How a closed season's tables disagree with the season that followed it."""

    season: Season
    sentences: list[str]
    can_follow: bool

    @property
    def seen(self) -> str:
        return fingerprint(self.sentences)


def promotion_warnings(season: Season) -> list[PromotionWarning]:
    """Return what to say on a season's pages about how it was formed, and about the season formed from it."""
    found = {each: promotion.find_disagreements(each) for each in (season.previous, season) if each and each.closed_at}
    return [
        PromotionWarning(closed, [each.sentence for each in own], _can_follow(closed, own))
        for closed, own in found.items()
        if own
    ]


def unfinished_competitions(season: Season) -> list[Competition]:
    return [each for each in filter(None, [*season.divisions, season.cup]) if each.state != Competition.State.FINISHED]


def default_next_start(season: Season) -> date:
    return season.starts_on + timedelta(weeks=52)


def close_season(
    actor: User,
    season: Season,
    next_name: str = "",
    starts_on: date | None = None,
    moves: Mapping[int, int | None] | None = None,
) -> Season | None:
    """Close a season. With a name, make the next one as a draft, and return it.

    `moves` overrules the tables for the entries that it names. It must name any whose division the tables leave open.
    """
    require(actor, season.club, Power.ORGANISE)
    with lock_and_process_results(season.club):
        season = seasons.reload_season(season)
        if Season.objects.filter(previous=season).exists() or (season.closed_at and not next_name):
            raise Conflict(f"{season} is already closed.")
        if still_on := unfinished_competitions(season):
            raise Conflict(
                f"{still_on[0].division} has not finished. Enter its last results, or end it in its settings."
            )
        levels = _next_levels(season, moves or {}) if next_name else {}
        closed_at = season.closed_at or timezone.now()
        Season.objects.filter(pk=season.pk).update(closed_at=closed_at, verdicts=promotion.current_verdicts(season))
        audit(season.club, actor, "season.closed", season, f"Closed {season}")
        return (
            _roll_over(actor, season, next_name, starts_on or default_next_start(season), levels) if next_name else None
        )


def settle_disagreements(actor: User, season: Season, *, follow: bool, seen: str | None = None) -> None:
    """After a closed season's tables have changed, move the next season's entries to suit them, or keep them."""
    require(actor, season.club, Power.ORGANISE)
    with lock_and_process_results(season.club):
        season = seasons.reload_season(season)
        found = promotion.find_disagreements(season)
        require_unchanged(seen, fingerprint([each.sentence for each in found]), "Promotion")
        if follow and found and not _can_follow(season, found):
            raise Conflict("Entries can be moved only before the fixtures are out, and once the tables decide them.")
        for each in found if follow else ():
            # The entry's players were prefetched, so it can still be copied once its row has gone.
            remove_entry(actor, Entry.objects.get(pk=each.entry.pk))
            division = season.following.competitions.get(level=each.finisher.level)
            fixtures.copy_entry(actor, each.entry, division)
        Season.objects.filter(pk=season.pk).update(verdicts=promotion.current_verdicts(season))
        what = "Made the next season follow" if follow else "Kept the next season’s divisions despite"
        audit(season.club, actor, "season.promotion", season, f"{what} the tables of {season}")


def _can_follow(season: Season, found: Sequence[promotion.Disagreement]) -> bool:
    levels = {each.level for each in season.following.divisions if each.state == Competition.State.DRAFT}
    return all({each.finisher.verdict, each.entry.competition.level} <= levels for each in found)


def _next_levels(season: Season, moves: Mapping[int, int | None]) -> dict[int, int | None]:
    finishers = promotion.list_finishers(season)
    if not set(moves) <= {each.entry.id for each in finishers}:
        raise Invalid("Not all of those are entries of this season.", "moves")
    if not set(moves.values()) <= {None, *range(1, len(season.divisions) + 1)}:
        raise Invalid(f"Give divisions from 1 to {len(season.divisions)}.", "moves")
    for each in finishers:
        if each.level_with and each.entry.id not in moves:
            names = " and ".join(map(str, [each.entry, *each.level_with]))
            raise Conflict(f"{names} are level on everything. Choose a division for each, or set a play-off.", "moves")
    return {each.entry.id: moves.get(each.entry.id, each.level) for each in finishers}


def _roll_over(actor: User, old: Season, name: str, starts_on: date, levels: Mapping[int, int | None]) -> Season:
    settings = {field: getattr(old, field) for field in _CARRIED_OVER} | {"name": name, "starts_on": starts_on}
    top, *others = old.divisions
    new = seasons.create_season(actor, old.club, old.league.name, current_settings(top), settings | {"previous": old})
    seasons.rename_division(actor, new.divisions[0], top.division)
    for level, division in enumerate(others, 2):
        seasons.create_division(actor, new, current_settings(division), level, division.division)
    new, entries = seasons.reload_season(new), Entry.objects.in_bulk(levels)
    for entry_id, level_now in levels.items():
        if level_now:
            fixtures.copy_entry(actor, entries[entry_id], new.divisions[level_now - 1])
    return new
