"""Enters a newcomer in the events that they chose when they asked to join the club."""

from collections import defaultdict

from django.db import transaction

from core.errors import Conflict, Refusal
from tournaments.clubs import notify, players
from tournaments.clubs.locking import lock_club
from tournaments.competitions.entries import registration, teams
from tournaments.competitions.setup import Kind, require_draft
from tournaments.models import Club, Entry, Notice, Player, User
from tournaments.models.entry_requests import EntryRequest
from tournaments.names import name_key


def describe_requests(club: Club) -> dict[int, list[str]]:
    """Return a sentence about each event that a newcomer wants to enter, by the newcomer's user id."""
    sentences = defaultdict(list)
    for request in EntryRequest.objects.filter(competition__club=club).select_related("competition"):
        sentences[request.user_id].append(f"Wants to enter {request}")
    return dict(sentences)


def drop_requests(user: User, club: Club) -> None:
    EntryRequest.objects.filter(user=user, competition__club=club).delete()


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
                where = "on the waiting list for" if entry.waiting else "entered in"
                sentences.append(f"{entry} {'are' if request.partner else 'is'} {where} {competition}.")
                text = f"You are {where} {competition}"
            key, path = f"entry-request:{request.pk}", competition.get_absolute_url()
            notify.send([notify.NewNotice(user, club.pk, Notice.Kind.MEMBER, key, text, path, named)])
        drop_requests(user, club)
    return sentences


def _enter(actor: User, request: EntryRequest, player: Player) -> Entry:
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
    partners = [players.get_or_add_player(actor, competition.club, request.partner, "partner")] if request.partner else []
    return registration.enter(actor, competition, [player, *partners])
