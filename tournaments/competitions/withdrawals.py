"""Leaving a competition after the draw, and coming back."""

from django.db.models import Q, QuerySet

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Power, acts_for, require
from tournaments.competitions import advancement
from tournaments.competitions.consequences import Later, carry_through
from tournaments.competitions.entries import find_entry, remove_entry
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict
from tournaments.models import Competition, Entry, Match, Side, User


def withdraw(actor: User, entry: Entry) -> None:
    """One action settles all the entry's matches. Before the draw it just takes the entry out."""
    club = entry.competition.club
    require(actor, club, Power.PLAY if acts_for(actor, entry) else Power.ORGANISE)
    with up_to_date(club):
        entry = find_entry(entry.pk)
        competition = entry.competition
        if competition.state == Competition.State.DRAFT or entry.waiting:
            remove_entry(actor, entry)
            return
        if entry.withdrew_in:
            return
        if competition.state == Competition.State.FINISHED:
            raise Conflict(f"{competition} has finished.")
        matches = _matches(entry)
        entry.withdrew_in = 2 if advancement.is_complete(competition.stages.get(number=1)) else 1
        all_play_all = competition.format == Competition.Format.ROUND_ROBIN or competition.level
        if all_play_all and entry.withdrew_in == 1:
            fixtures = matches.exclude(outcome=Match.Outcome.BYE)
            entry.struck_out = 2 * fixtures.filter(state=Match.State.DONE).count() < fixtures.count()
        entry.save(update_fields=["withdrew_in", "struck_out"])
        audit(club, actor, "entry.withdrew", competition, f"Withdrew {entry} from {competition}")
        carry_through(actor, competition, list(matches.exclude(state__in=Match.OVER)))
        for same in _in_the_cup(entry) if competition.level else ():
            withdraw(actor, same)


def reinstate(actor: User, entry: Entry, later: Later | None = None) -> None:
    """Undo a withdrawal. The matches that it forfeited open again."""
    club = entry.competition.club
    require(actor, club, Power.ORGANISE)
    with up_to_date(club):
        entry = find_entry(entry.pk)
        if not entry.withdrew_in:
            raise Conflict(f"{entry} has not withdrawn.")
        Entry.objects.filter(pk=entry.pk).update(withdrew_in=None, struck_out=False)
        given_up = Side.objects.filter(Q(entry=entry) | Q(partner=entry), absence=Side.Absence.WITHDRAWN)
        matches = list(Match.objects.filter(sides__in=given_up))
        Match.objects.filter(sides__in=given_up).update(state=Match.State.READY, outcome="", winner=None)
        given_up.update(absence="")
        audit(club, actor, "entry.reinstated", entry.competition, f"Put {entry} back in {entry.competition}")
        carry_through(actor, entry.competition, matches, later)


def _matches(entry: Entry) -> QuerySet[Match]:
    return Match.objects.filter(Q(sides__entry=entry) | Q(sides__partner=entry))


def _in_the_cup(entry: Entry) -> QuerySet[Entry]:
    cup = Entry.objects.filter(
        competition__season=entry.competition.season, competition__level=None, competition__state="running"
    )
    return cup.filter(team=entry.team) if entry.team else cup.filter(players__in=entry.players.all()).distinct()
