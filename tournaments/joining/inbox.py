"""Prepares requests to join for an organiser, with the names on the list that each person may be."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tournaments.clubs import claims
from tournaments.clubs.namesakes import with_labels
from tournaments.competitions.entries import entry_requests
from tournaments.models import Club, JoinRequest, Player
from tournaments.names import find_near_duplicates, name_key

#: Above this many players without an account, only exact namesakes are suggested.
_MAX_NAMES_COMPARED = 2000


class RequestCard(NamedTuple):
    request: JoinRequest
    #: A sentence about each event that the person wants to enter.
    wishes: list[str]
    #: The players without an account whose names are the same as the person's, or nearly, each with its label.
    likely: list[tuple[Player, str]]
    #: True if the person has since joined by invitation and has a player, so that only their entries are waiting.
    has_player: bool


def build_cards(club: Club, requests: Iterable[JoinRequest]) -> list[RequestCard]:
    if not (requests := list(requests)):
        return []
    listed, wishes = with_labels(claims.unclaimed_players(club)), entry_requests.describe_requests(club)
    with_player = set(club.players.filter(user__in=[each.user_id for each in requests]).values_list("user", flat=True))
    by_name = defaultdict(list)
    for player, label in listed:
        by_name[name_key(player.name)].append((player, label))
    names = [player.name for player, _ in listed] if len(listed) <= _MAX_NAMES_COMPARED else []
    asked = [str(request.user) for request in requests]
    near = dict(find_near_duplicates([*names, *asked], len(names)))

    def find_likely(number: int) -> list[tuple[Player, str]]:
        like = near.get(len(names) + number, len(names))
        return by_name.get(name_key(asked[number])) or (by_name[name_key(names[like])] if like < len(names) else [])

    return [
        RequestCard(request, wishes.get(request.user_id, []), find_likely(number), request.user_id in with_player)
        for number, request in enumerate(requests)
    ]
