"""Enters a newcomer in the events that they chose when they asked to join the club."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction

from core.errors import Conflict, Invalid, Refusal
from core.rate_limits import RateLimit
from tournaments.clubs import join_requests, notify, players
from tournaments.clubs.locking import lock_club
from tournaments.competitions.entries import partners, registration, teams
from tournaments.competitions.setup import Kind, reload_competition, require_draft
from tournaments.models import Club, Competition, Entry, Notice, Player, User
from tournaments.models.entry_requests import EntryRequest, PartnerSearch
from tournaments.names import clean_name, name_key

ENTRY_REQUESTS = RateLimit("entry-requests", 30, 3600, "You have asked to enter too many times in an hour.")


def find_objection(user: User | None, competition: Competition) -> str | None:
    """Return the reason why someone from outside the club cannot ask to enter an event, or None if they can."""
    if not competition.takes_entries:
        return f"Entry to {competition} has closed."
    return join_requests.find_objection(user, competition.club)


def check_company(competition: Competition, name: str, partner: str, team: str) -> None:
    """Refuse a partner or a team with whom the person called `name` could not be entered."""
    if partner and name_key(partner) == name_key(name):
        raise Invalid("Give your partner’s name, and not your own.", "partner")
    if team and (known := teams.find_team_by_name(competition.club, team)):
        if competition.entries.filter(team=known, absent=False).exists():
            raise Conflict(f"{known} has already entered. Ask its captain to add you to the squad.", "team")
        if not known.captain or name_key(known.captain.name) != name_key(name):
            raise Conflict(f"The club already has a team called {known}. Choose another name.", "team")


def ask_to_enter(user: User, competition: Competition, partner: str = "", team: str = "") -> None:
    """Ask to join an event's club, and to be entered in the event once accepted. Asking again replaces the request."""
    ENTRY_REQUESTS.spend(str(user.pk))
    partner, team = partner and clean_name(partner, "partner"), team and clean_name(team, "team")
    with lock_club(competition.club):
        reload_competition(competition)
        if objection := find_objection(user, competition):
            raise Conflict(objection)
        check_company(competition, str(user), partner, team)
        if join_requests.ask_to_join(user, competition.club) is None:
            raise Conflict("You are a member already, so you can enter on the event’s page.")
        EntryRequest.objects.update_or_create(
            competition=competition, user=user, defaults={"partner": partner, "team": team}
        )


def describe_requests(club: Club) -> dict[int, list[str]]:
    """Return a sentence about each event that a newcomer wants to enter, by the newcomer's user id."""
    sentences = defaultdict(list)
    for request in EntryRequest.objects.filter(competition__club=club).select_related("competition"):
        sentences[request.user_id].append(f"Wants to enter {request}{', and needs a partner' * _is_alone(request)}")
    return dict(sentences)


def drop_requests(user: User, club: Club) -> None:
    EntryRequest.objects.filter(user=user, competition__club=club).delete()


def drop_requests_naming(club: Club, names: Iterable[str]) -> None:
    """Delete the requests that give one of these names as a partner."""
    keys, requests = set(map(name_key, names)), EntryRequest.objects.filter(competition__club=club)
    requests.filter(pk__in=[request.pk for request in requests if name_key(request.partner) in keys]).delete()


def enter_requested(actor: User, player: Player) -> list[str]:
    """Enter a new member in each event that they asked for, and return a sentence about each for the organiser.

    Someone who asked in time is entered even after the closing time, but not after the draw. The member is told either
    way, and an entry that cannot be made does not stop the others.
    """
    club, user, sentences = player.club, player.user, []
    assert user is not None
    with lock_club(club):
        for request in EntryRequest.objects.filter(user=user, competition__club=club).select_related("competition"):
            competition, named = request.competition, [player.pk]
            try:
                with transaction.atomic():
                    entry = _enter(actor, request, player)
            except Refusal as refusal:
                sentences.append(f"{player} could not be entered in {competition}. {refusal.message}")
                text = f"You could not be entered in {competition}. {refusal.message.rstrip('.')}"
                named += [each.pk for each in club.players.all() if name_key(each.name) == name_key(request.partner)]
            else:
                where = "looking for a partner for"
                if entry:
                    where = "on the waiting list for" if entry.waiting else "entered in"
                verb = "are" if entry and partners.is_for_pairs(competition) else "is"
                sentences.append(f"{entry or player} {verb} {where} {competition}.")
                text = f"You are {where} {competition}"
            key, path = f"entry-request:{request.pk}", competition.get_absolute_url()
            notify.send([notify.NewNotice(user, club.pk, Notice.Kind.MEMBER, key, text, path, named)])
        drop_requests(user, club)
    return sentences


def _is_alone(request: EntryRequest) -> bool:
    return partners.is_for_pairs(request.competition) and not request.partner


def _enter(actor: User, request: EntryRequest, player: Player) -> Entry | None:
    """Make a request's entry. Someone who needs a partner is listed as looking for one, and has no entry yet."""
    competition = request.competition
    # The newcomer's partner or captain may have entered them already.
    if existing := competition.entries.filter(players=player, absent=False).first():
        return existing
    require_draft(competition)
    if (competition.entry_kind == Kind.TEAM) != bool(request.team):
        raise Conflict("Who plays in it has changed.")
    if request.team:
        team = teams.find_team_by_name(competition.club, request.team)
        if team is None:
            return registration.enter(actor, competition, [player], title=request.team)
        if team.captain != player:
            raise Conflict(f"The club already has a team called {team}, and its captain enters it.")
        return registration.enter(actor, competition, team=team)
    if _is_alone(request):
        PartnerSearch.objects.get_or_create(competition=competition, user=request.user)
        return None
    others = [players.get_or_add_player(actor, competition.club, request.partner, "partner")] if request.partner else []
    return registration.enter(actor, competition, [player, *others])
