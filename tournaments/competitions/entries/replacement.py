"""Renaming an entry, or giving its place in the draw to someone else."""

from collections.abc import Sequence

from core.errors import Conflict, Invalid
from core.stale_pages import require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.entries import registration, teams, withdrawals
from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import filter_with_result, require_idle
from tournaments.competitions.progress.later_matches import Later, apply_change
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.competitions.progress.recalculation import restart_match
from tournaments.live_play import live_play
from tournaments.models import Competition, Entry, Match, MatchChange, Pick, Player, Result, ResultSide, Team, User
from tournaments.names import clean_name

#: The fields that belong to the people who entered, and not to their place in the draw.
_OWN_FIELDS = ("title", "team", "checked_in", "paid", "blind_draw", "pinned_table")


def rename_entry(actor: User, entry: Entry, title: str) -> None:
    """Set an entry's name. With an empty title it uses its players' names. A team is renamed in every event."""
    club = entry.competition.club
    require(actor, club, Power.ORGANISE)
    with lock_club(club):
        entry = registration.find_entry(entry.pk)
        if team := entry.team:
            teams.save_team(actor, team, title, list(team.squad.all()), team.captain)
            return
        before, entry.title = mention(entry), title and clean_name(title)
        entry.save(update_fields=["title"])
        summary = f"Renamed {before} in {entry.competition}"
        audit(club, actor, "entry.renamed", entry.competition, summary, before, mention(entry))


def has_played(entry: Entry) -> bool:
    if entry.competition.is_duplicate:
        return entry.pk in live_play().entries_at_duplicate_tables(entry.competition)
    games = ResultSide.objects.filter(entry=entry, result__status=Result.Status.STANDS)
    return games.exists() or filter_with_result(withdrawals.entry_matches(entry)).exists()


def replace_entry(
    actor: User,
    entry: Entry,
    players: Sequence[Player] = (),
    *,
    title: str = "",
    team: Team | None = None,
    later: Later | None = None,
    interrupt: bool = False,
    seen: str | None = None,
) -> Entry:
    """Give an unplayed entry's seed, group and fixtures to other players or another team. The entry keeps its id.

    Newcomers who were waiting or absent keep their check-in and payment. Outside a season, the replaced players become
    an absent entry, unless one of them stays on.
    """
    club = entry.competition.club
    with lock_as_organiser(actor, club):
        entry = registration.find_entry(entry.pk)
        competition, matches = entry.competition, withdrawals.entry_matches(entry)
        require_unchanged(seen, withdrawals.entry_fingerprint(entry), "This entry")
        if entry.waiting or competition.state == Competition.State.FINISHED:
            raise Conflict(f"{entry} cannot be replaced, because it is not in the draw or the event has finished.")
        if competition.is_duplicate and has_played(entry):
            raise Conflict(f"{entry} has a table, and may have seen the cards, so cannot be replaced. Withdraw them.")
        if has_played(entry):
            raise Conflict(f"{entry} has a result, so cannot be replaced. Clear that result first, or withdraw them.")
        cup_entries, before = withdrawals.cup_entries(entry), mention(entry)
        require_idle(withdrawals.entry_matches(entry, *cup_entries), interrupt=interrupt)
        notify_players(require_idle(matches, interrupt=interrupt), Reason.REDRAWN)
        _hand_over(entry, *registration.validate_entry(actor, competition, players, title, team))
        audit(club, actor, "entry.replaced", competition, f"Replaced {before} with {mention(entry)} in {competition}")
        Pick.objects.filter(side__entry=entry).delete()
        entry.deductions.all().delete()
        for match in (unplayed := list(matches.filter(state__in=Match.OPEN))):
            restart_match(match)
        if entry.withdrew_in:
            withdrawals.reinstate(actor, entry, later)
        if competition.state == Competition.State.RUNNING:
            apply_change(actor, competition, unplayed, later)
        for cup_entry in cup_entries:
            replace_entry(actor, cup_entry, players, title=title, team=team, later=later, interrupt=interrupt)
        return registration.find_entry(entry.pk)


def _hand_over(entry: Entry, players: Sequence[Player], title: str, team: Team | None) -> None:
    """Put the newcomers in the entry's row, and move the players who are leaving to a new, absent entry."""
    competition, leaving = entry.competition, list(entry.players.all())
    if team == entry.team and (team or set(players) == set(leaving)):
        raise Invalid("Choose someone else to take the place.", "team" if team else "players")
    aside = competition.entries.filter(waiting=True).prefetch_related("players")
    same = (other for other in aside if other.team == team and (team or set(other.players.all()) == set(players)))
    old, new = Entry(competition=competition, waiting=True, absent=True), next(same, Entry(team=team))
    new.title = title or new.title
    for name in _OWN_FIELDS:
        setattr(old, name, getattr(entry, name))
        setattr(entry, name, getattr(new, name))
    competition.entries.filter(pk=new.pk).delete()
    registration.remove_absent_duplicates(competition, players, team)
    entry.save()
    teams.set_entry_players(entry, players, "players")
    changes = MatchChange.objects.filter(entry=entry)
    if competition.season_id or set(leaving) & set(players):
        changes.delete()
    else:
        old.save()
        teams.set_entry_players(old, leaving, "players")
        changes.update(entry=old)
