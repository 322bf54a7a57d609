"""Withdrawing an entry after the draw, and reinstating it."""

from django.db.models import Q, QuerySet

from core.errors import Conflict
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Power, acts_for, require
from tournaments.competitions.entries.registration import find_entry, remove_entry
from tournaments.competitions.matches.in_play import require_idle
from tournaments.competitions.matches.match_state import set_absentees
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.later_matches import Later, apply_change
from tournaments.competitions.progress.processing import lock_and_process_results, lock_as_organiser
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings.group_tables import is_round_played, rounds_played
from tournaments.models import Competition, Entry, Match, Side, Stage, User
from tournaments.pairing.formats import TABLE_ROUNDS


def entry_fingerprint(entry: Entry) -> str:
    """Return a fingerprint that changes whenever the buttons beside an entry would do something different."""
    return fingerprint(entry.competition.state == Competition.State.DRAFT, entry.waiting, entry.name)


def describe_effect(competition: Competition, first: Stage, first_is_over: bool) -> str:
    """Return a sentence that says what a withdrawal would do now, for its confirmation dialog."""
    if competition.format in TABLE_ROUNDS:
        return "They play no more rounds. If they have a table in this round, the others at it sit the round out."
    if first.is_knockout or first_is_over:
        return "Their next opponents get walkovers."
    if not first.is_all_play_all:
        return "Their results stand, and any match that is already drawn for them is a walkover to the other side."
    cup = " They leave the cup too." if competition.season and competition.season.has_cup else ""
    return (
        "If they have played at least half their matches, those stand and the rest are walkovers. "
        f"If not, all their matches are struck out and they leave the table.{cup}"
    )


def withdraw(actor: User, entry: Entry, *, interrupt: bool = False, seen: str | None = None) -> None:
    """Withdraw an entry and forfeit its remaining matches. Before the draw, remove the entry instead."""
    club = entry.competition.club
    require(actor, club, Power.PLAY if acts_for(actor, entry) else Power.ORGANISE)
    with lock_and_process_results(club):
        entry = find_entry(entry.pk)
        competition = entry.competition
        require_unchanged(seen, entry_fingerprint(entry), "This entry")
        if competition.state == Competition.State.DRAFT or entry.waiting:
            remove_entry(actor, entry)
            return
        if entry.withdrew_in:
            return
        if competition.state == Competition.State.FINISHED:
            raise Conflict(f"{competition} has finished.")
        require_idle(entry_matches(entry, *cup_entries(entry)), interrupt=interrupt)
        first = competition.stages.get(number=1)
        entry.withdrew_in = 2 if advancement.is_complete(first) else 1
        entry.save(update_fields=["withdrew_in"])
        unearned = [] if first.is_knockout or entry.withdrew_in > 1 else _give_up_unearned(entry, first)
        audit(club, actor, "entry.withdrew", competition, f"Withdrew {mention(entry)} from {competition}")
        affected = entry_matches(entry).filter(Q(pk__in=unearned) | ~Q(state__in=Match.OVER))
        apply_change(actor, competition, list(affected))
        for cup_entry in cup_entries(entry):
            withdraw(actor, cup_entry, interrupt=interrupt)


def reinstate(actor: User, entry: Entry, later: Later | None = None) -> None:
    """Undo a withdrawal, and reopen the matches that the entry forfeited."""
    club = entry.competition.club
    with lock_as_organiser(actor, club):
        entry = find_entry(entry.pk)
        if not entry.withdrew_in:
            raise Conflict(f"{entry} has not withdrawn.")
        Entry.objects.filter(pk=entry.pk).update(withdrew_in=None, struck_out=False)
        withdrawn = _sides_of(entry).filter(absence=Side.Absence.WITHDRAWN)
        given_up = [side for side in withdrawn if entry.pk in side.absentees]
        for side in given_up:
            _set_withdrawn(side, set(side.absentees) - {entry.pk})
        reopened = Match.objects.filter(sides__in=given_up)
        reopened.update(state=Match.State.READY, outcome="", winner=None, **Match.revision())
        audit(club, actor, "entry.reinstated", entry.competition, f"Put {mention(entry)} back in {entry.competition}")
        apply_change(actor, entry.competition, list(entry_matches(entry).exclude(outcome=Match.Outcome.PLAYED)), later)


def entry_matches(*entries: Entry) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=_sides_of(*entries).values("match"))


def cup_entries(entry: Entry) -> list[Entry]:
    """Return the entries that a division entry's team or players have in the season's cup, if that is running."""
    if not entry.competition.level:
        return []
    cup = Entry.objects.filter(competition__season=entry.competition.season, competition__level=None)
    cup = cup.filter(competition__state=Competition.State.RUNNING)
    return list(cup.filter(team=entry.team) if entry.team else cup.filter(players__in=entry.players.all()).distinct())


def _give_up_unearned(entry: Entry, stage: Stage) -> list[int]:
    """Mark the entry as withdrawn from its byes and walkovers in rounds not yet played. Return their match ids."""
    matches = Snapshot(entry.competition).matches_in(stage)
    played = rounds_played(matches)
    ahead = [match.id for match in matches if match.is_over and not is_round_played(match, played)]
    sides = list(_sides_of(entry).filter(match__in=ahead))
    for side in sides:
        _set_withdrawn(side, {*side.absentees, entry.pk})
    return [side.match_id for side in sides]


def _sides_of(*entries: Entry) -> QuerySet[Side]:
    return Side.objects.filter(Q(entry__in=entries) | Q(partner__in=entries))


def _set_withdrawn(side: Side, entry_ids: set[int]) -> None:
    set_absentees(side, entry_ids, Side.Absence.WITHDRAWN)
    side.save(update_fields=["absence", "came_alone"])
