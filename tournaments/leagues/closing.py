"""Ending a season, and starting the next from it."""

from collections.abc import Mapping
from datetime import date, timedelta

from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import standings
from tournaments.competitions.processing import up_to_date
from tournaments.competitions.setup import plan_of
from tournaments.competitions.sheet import EntryLine, Sheet
from tournaments.errors import Conflict, Invalid
from tournaments.leagues import fixtures, seasons
from tournaments.models import Competition, Entry, Season, User
from tournaments.pairing.promotion import next_levels

_CARRIED_OVER = (
    *("time_zone", "weekday", "match_time", "weeks", "has_cup", "movers"),
    *("window_days", "grace_minutes", "at_deadline", "squad_limit", "rating_cap", "transfers"),
)


def final_orders(season: Season) -> list[list[EntryLine]]:
    """Play-offs decide the places of those in them. Entries that go out together, or are level, go by the table."""
    orders = []
    for sheet in map(Sheet, season.divisions):
        table = [each.entry for each in standings.placings(sheet, sheet.stages[0])] if sheet.stages else []
        places = {each.entry: each.place for each in standings.standings(sheet)}
        order = sorted(table, key=places.__getitem__)
        orders.append(order + [entry for entry in sheet.entries.values() if entry not in table])
    return orders


def proposal(season: Season) -> dict[int, int | None]:
    """Each entry's next division by id, 1 being the top. None for one that withdrew."""
    orders = final_orders(season)
    leaving = {entry.id for order in orders for entry in order if entry.withdrew_in == 1}
    levels = next_levels([[entry.id for entry in order] for order in orders], season.movers, leaving)
    return {entry.id: None if entry.id in leaving else levels[entry.id] + 1 for order in orders for entry in order}


def unfinished(season: Season) -> list[Competition]:
    return [each for each in filter(None, [*season.divisions, season.cup]) if each.state != Competition.State.FINISHED]


def a_year_on(season: Season) -> date:
    return season.starts_on + timedelta(weeks=52)


def close_season(
    actor: User,
    season: Season,
    next_name: str = "",
    starts_on: date | None = None,
    moves: Mapping[int, int | None] | None = None,
) -> Season | None:
    """With a name, the next season is made as a draft. `moves` overrules the proposal for the entries that it names."""
    require(actor, season.club, Power.ORGANISE)
    with up_to_date(season.club):
        season = seasons.fresh(season)
        if Season.objects.filter(previous=season).exists() or (season.closed_at and not next_name):
            raise Conflict(f"{season} is already closed.")
        if still_on := unfinished(season):
            raise Conflict(
                f"{still_on[0].division} has not finished. Enter its last results, or end it in its settings."
            )
        levels = proposal(season)
        if not set(moves or ()) <= set(levels):
            raise Invalid("Not all of those are entries of this season.", "moves")
        levels |= moves or {}
        if not set(levels.values()) <= {None, *range(1, len(season.divisions) + 1)}:
            raise Invalid(f"Give divisions from 1 to {len(season.divisions)}.", "moves")
        Season.objects.filter(pk=season.pk, closed_at=None).update(closed_at=timezone.now())
        audit(season.club, actor, "season.closed", season, f"Closed {season}")
        return _roll_over(actor, season, next_name, starts_on or a_year_on(season), levels) if next_name else None


def _roll_over(actor: User, old: Season, name: str, starts_on: date, levels: Mapping[int, int | None]) -> Season:
    settings = {field: getattr(old, field) for field in _CARRIED_OVER} | {"name": name, "starts_on": starts_on}
    top, *others = old.divisions
    new = seasons.create_season(actor, old.club, old.league.name, plan_of(top), settings | {"previous": old})
    seasons.rename_division(actor, new.divisions[0], top.division)
    for level, division in enumerate(others, 2):
        seasons.new_division(actor, new, plan_of(division), level, division.division)
    new, entries = seasons.fresh(new), Entry.objects.in_bulk(levels)
    for entry_id, level_now in levels.items():
        if level_now:
            fixtures.carry_over(actor, entries[entry_id], new.divisions[level_now - 1])
    return new
