from django.db.models import Prefetch, QuerySet

from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.models import Match, Side, User


def matches_with_sides() -> QuerySet[Match]:
    matches = Match.objects.select_related("stage__competition__club", "stage__competition__season")
    sides = Prefetch("sides", Side.objects.select_related("entry", "partner"))
    return matches.prefetch_related(sides, "sides__entry__players", "sides__partner__players")


def reload_match(match: Match) -> Match:
    return find(matches_with_sides(), pk=match.pk)


def open_match(user: User | None, match_id: int, power: Power = Power.SEE) -> tuple[Access, Match]:
    match = find(matches_with_sides(), pk=match_id)
    return require(user, match.stage.competition.club, power), match


def describe_match(match: Match) -> str:
    return f"{match.stage.competition}, {match.label}: {' v '.join(map(str, match.sides.all()))}"
