"""Entering a competition: new entries, absences and the waiting list."""

from collections.abc import Sequence

from django.db.models import Q

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, acts_for, find, get_access, require
from tournaments.competitions.entries import late_entries, partners, teams
from tournaments.competitions.progress.processing import lock_and_process_results, lock_as_organiser
from tournaments.competitions.setup import Kind, fit_rules, reload_competition, require_draft
from tournaments.models import Competition, Entry, Player, Team, User
from tournaments.names import clean_name, name_key
from tournaments.pairing.formats import MAX_ENTRIES


def enter(
    actor: User,
    competition: Competition,
    players: Sequence[Player] = (),
    *,
    title: str = "",
    seed: int | None = None,
    team: Team | None = None,
    interrupt: bool = False,
) -> Entry:
    """Create an entry. An organiser can enter anyone, even late. A member can enter themselves while entry is open.

    In an event for teams, `title` names a team of the club, which is created if necessary.
    """
    club = competition.club
    organising = require(actor, club, Power.PLAY).has(Power.ORGANISE)
    with lock_and_process_results(club):
        reload_competition(competition)
        drawn = competition.state != Competition.State.DRAFT
        if drawn and seed:
            raise Conflict("The draw has been made, so a late entry cannot be seeded.", "seed")
        players, title, team = validate_entry(actor, competition, players, title, team)
        entry = Entry(competition=competition, title=title, team=team, seed=seed)
        remove_absent_duplicates(competition, players, team)
        _check_room(entry)
        entry.waiting = not (drawn and organising) and _is_full(competition)
        entry.save()
        teams.set_entry_players(entry, players, "players")
        if not organising:
            require(actor, club, Power.PLAY if acts_for(actor, entry) and not seed else Power.ORGANISE)
            if not competition.takes_entries:
                raise Conflict(f"Entry to {competition} has closed. Ask an organiser.")
        if drawn:
            late_entries.add_to_draw(entry, interrupt=interrupt)
        summary = "Put {} on the waiting list for {}" if entry.waiting else "Entered {} in {}"
        _log_change(actor, entry, "entry.added", summary)
        partners.end_searches(actor, entry)
    return entry


def validate_entry(
    actor: User, competition: Competition, players: Sequence[Player], title: str, team: Team | None
) -> tuple[Sequence[Player], str, Team | None]:
    """Check a would-be entry, and return its players, title and team. The caller holds the club's lock."""
    _check_entry_kind(competition, players, title, team)
    if competition.entry_kind != Kind.TEAM:
        return players, title and clean_name(title), None
    if team and title and name_key(title) != name_key(team.name):
        raise Invalid(f"That team is called {team}. Leave the name out, or rename the team.", "name")
    if team and players and set(players) != set(team.squad.all()):
        raise Invalid(f"{team} enters with its own squad. Leave the players out, or change the squad.", "players")
    team = team or _get_or_create_team(actor, competition, title, players)
    return list(team.squad.all()), team.name, team


def remove_absent_duplicates(competition: Competition, players: Sequence[Player], team: Team | None) -> None:
    """Delete absent entries of these players or this team, so that they can re-enter.

    Raise `Conflict` if the team has an entry that is not marked absent.
    """
    competition.entries.filter(Q(team=team) if team else Q(players__in=players), absent=True).delete()
    if team and competition.entries.filter(team=team).exists():
        raise Conflict(f"{team} has already entered.", "team")


def remove_entry(actor: User, entry: Entry) -> None:
    """Delete an entry before the draw, or a waiting one at any time. A freed place goes to the waiting list."""
    competition = entry.competition
    require(actor, competition.club, Power.PLAY if acts_for(actor, entry) else Power.ORGANISE)
    with lock_club(competition.club):
        if not find_entry(entry.pk).waiting:
            require_draft(competition)
        _log_change(actor, entry, "entry.removed", "Took {} out of {}")
        Entry.objects.filter(pk=entry.pk).delete()
        admit_from_waiting_list(competition)


def set_absent(actor: User, entry: Entry) -> None:
    """Keep an entry out of the draw until `admit` brings it back. Its check-in and payment are kept."""
    competition = entry.competition
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        if not find_entry(entry.pk).waiting:
            require_draft(competition)
        Entry.objects.filter(pk=entry.pk).update(waiting=True, absent=True, seed=None)
        _log_change(actor, entry, "entry.absent", "Marked {} as absent from {}")
        admit_from_waiting_list(competition)


def admit_from_waiting_list(competition: Competition) -> None:
    for entry in competition.entries.filter(waiting=True, absent=False, competition__state=Competition.State.DRAFT):
        if _is_full(competition):
            return
        Entry.objects.filter(pk=entry.pk).update(waiting=False)
        _log_change(None, entry, "entry.admitted", "Moved {} up from the waiting list for {}")


def admit(actor: User, entry: Entry, *, interrupt: bool = False) -> None:
    """Let in an entry that is absent or on the waiting list, even beyond the cap."""
    with lock_as_organiser(actor, entry.competition.club):
        entry = find_entry(entry.pk)
        if not entry.waiting:
            raise Conflict(f"{entry} is not on the waiting list.")
        summary = "Brought {} back into {}" if entry.absent else "Moved {} up from the waiting list for {}"
        entry.waiting = entry.absent = False
        entry.save(update_fields=["waiting", "absent"])
        if entry.competition.state != Competition.State.DRAFT:
            late_entries.add_to_draw(entry, interrupt=interrupt)
        _log_change(actor, entry, "entry.admitted", summary)


def set_entry_open(actor: User, competition: Competition, is_open: bool) -> None:
    """Open or close entry to members. Opening it also removes a closing time that has passed."""
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        reload_competition(competition)
        if is_open and competition.is_past_closing_time:
            competition.entries_close_at = None
        competition.entry_open = is_open
        competition.save(update_fields=["entry_open", "entries_close_at"])
        summary = f"{'Opened' if is_open else 'Closed'} entry to {competition}"
        audit(competition.club, actor, "competition.changed", competition, summary)


def can_enter(user: User | None, competition: Competition) -> bool:
    access = get_access(user, competition.club)
    if competition.takes_entries:
        return access.has(Power.PLAY)
    if competition.is_duplicate and not competition.is_against_bots and competition.state != Competition.State.DRAFT:
        return False
    return access.has(Power.ORGANISE) and competition.state != Competition.State.FINISHED


def find_entry(entry_id: int) -> Entry:
    return find(Entry.objects.select_related("competition__club"), pk=entry_id)


def _log_change(actor: User | None, entry: Entry, action: str, summary: str) -> None:
    """Log a change to an entry, and discard any draft of the draw, which is now out of date."""
    competition = entry.competition
    Competition.objects.filter(pk=competition.pk).update(draft=None)
    audit(competition.club, actor, action, competition, summary.format(mention(entry), competition))


def _is_full(competition: Competition) -> bool:
    cap = competition.options.cap
    return cap is not None and competition.entries.filter(waiting=False).count() >= cap


def _check_room(entry: Entry) -> None:
    others = entry.competition.entries
    if others.count() >= MAX_ENTRIES:
        raise Conflict(f"A competition takes at most {MAX_ENTRIES:,} entries.")
    if entry.seed is not None and others.filter(seed=entry.seed).exists():
        raise Conflict(f"Another entry is already seed {entry.seed}.", "seed")


def _check_entry_kind(competition: Competition, players: Sequence[Player], title: str, team: Team | None) -> None:
    if len(set(players)) != len(players):
        raise Invalid("Nobody can be named twice.", "players")
    kind = Kind.TEAM if team else {1: Kind.PLAYER, 2: Kind.PAIR}.get(len(players), Kind.TEAM)
    # Pairs and teams both play four-handed, so a first entry that is a team turns an event for pairs into one for
    # teams.
    teams_after_all = (competition.entry_kind, kind) == (Kind.PAIR, Kind.TEAM) and not competition.entries.exists()
    if not competition.entry_kind or teams_after_all:
        fit_rules(competition, kind, "players")
        competition.save(update_fields=["entry_kind", "rules"])
    if competition.options.tables > 1 and competition.entry_kind != Kind.TEAM and not competition.entries.exists():
        raise Invalid(f"{competition} is played on several tables at once, so its entries are teams.", "players")
    if competition.entry_kind == Kind.TEAM and not (team or title):
        raise Invalid("A team needs a name.", "name")
    if competition.entry_kind not in (kind, Kind.TEAM):
        wanted = "one player" if competition.entry_kind == Kind.PLAYER else "two players"
        raise Invalid(f"An entry in {competition} is {wanted}.", "players")


def _get_or_create_team(actor: User, competition: Competition, name: str, players: Sequence[Player]) -> Team:
    """Return the club's team of this name, creating it if necessary. Any players given become its squad."""
    team = teams.find_team_by_name(competition.club, name)
    if team and (not players or set(players) == set(team.squad.all())):
        return team
    captain = team.captain if team and team.captain in players else next(iter(players), None)
    return teams.save_team(actor, team or Team(club=competition.club), team.name if team else name, players, captain)
