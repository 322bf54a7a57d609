"""Lists the members who want to play in an event for pairs and have no partner, so that they can find each other."""

from django.db.models import QuerySet

from core.errors import Conflict
from core.rate_limits import RateLimit
from engine.text.words import join_with_and
from tournaments.clubs import notify
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.setup import Kind, reload_competition
from tournaments.models import Competition, Entry, Notice, Player, User
from tournaments.models.entry_requests import PartnerSearch

#: Each change refreshes the club's open pages.
_CHANGES = RateLimit("partner-searches", 30, 3600, "You have changed your mind too many times in an hour.")


def is_for_pairs(competition: Competition) -> bool:
    return bool(competition.rules["partnerships"]) and competition.entry_kind not in (Kind.PLAYER, Kind.TEAM)


def players_looking(competition: Competition) -> QuerySet[Player]:
    """Return the players who still need a partner, in the order in which they asked."""
    looking = competition.club.players.filter(user__partner_searches__competition=competition)
    looking = looking.exclude(entries__competition=competition).order_by("user__partner_searches__pk")
    return looking if is_for_pairs(competition) else looking.none()


def set_looking(user: User, competition: Competition, is_looking: bool) -> None:
    """Put a member on the list of those who need a partner, or take them off it."""
    club = competition.club
    require(user, club, Power.PLAY)
    _CHANGES.spend(str(user.pk))
    with lock_club(club):
        reload_competition(competition)
        if competition.entries.filter(players__user=user).exists():
            raise Conflict(f"You already have a partner, and are entered in {competition}.")
        if not is_looking:
            competition.partner_searches.filter(user=user).delete()
            return
        if not (competition.takes_entries and is_for_pairs(competition)):
            raise Conflict(f"{competition} is not taking entries from pairs. Ask an organiser.")
        if not club.players.filter(user=user).exists():
            raise Conflict("Add yourself to the club’s list of players first.")
        PartnerSearch.objects.get_or_create(competition=competition, user=user)


def end_searches(actor: User, entry: Entry) -> None:
    """Take a new entry's players off the list, and tell those whom someone else has found a partner."""
    competition = entry.competition
    searches = list(competition.partner_searches.filter(user__players__entries=entry).select_related("user"))
    if not searches:
        return
    competition.partner_searches.filter(pk__in=[search.pk for search in searches]).delete()
    players, path = list(entry.players.all()), competition.get_absolute_url()
    where = "on the waiting list for" if entry.waiting else "entered in"
    text = f"You have a partner. {join_with_and(players)} are {where} {competition}"
    key, naming = f"partner:{entry.pk}", [player.pk for player in players]
    notify.send(
        notify.NewNotice(search.user, competition.club_id, Notice.Kind.MEMBER, key, text, path, naming)
        for search in searches
        if search.user != actor
    )
