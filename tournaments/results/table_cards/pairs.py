"""Who may keep a match's cards, and who is playing at each of its tables now."""

from collections.abc import Sequence

from django.db.models import Q

from core.errors import Conflict, Forbidden
from tournaments.clubs.permissions import Actor, Power, require_actor
from tournaments.competitions.entries import eligibility
from tournaments.models import CardPlayer, Match, Pick, Player, Side, User
from tournaments.results import reports
from tournaments.results.table_cards import lines
from tournaments.results.table_cards.tally import MatchCards, has_table_cards


def is_scorer(actor: Actor, match: Match) -> bool:
    return require_actor(actor, match.stage.competition.club).has(Power.SCORE)


def find_team(actor: Actor | None, match: Match) -> Side | None:
    """Return the side in whose squad the actor is, or which they captain."""
    for side in match.sides.all():
        if actor in side.players or (isinstance(actor, User) and actor.pk in {each.user_id for each in side.players}):
            return side
    return reports.find_own_side(actor, match)


def require_card_keeper(actor: Actor, match: Match) -> None:
    """Refuse anyone but a scorer or a member of either team, and any match whose tables keep no cards."""
    if not (is_scorer(actor, match) or find_team(actor, match)):
        raise Forbidden("Only this match’s teams, or a scorer, can keep its tables’ cards.")
    if not has_table_cards(match.stage.competition):
        raise Conflict("Only a team match on several tables has a card for each table.")
    if not all(side.entry for side in match.sides.all()):
        raise Conflict("A match has no cards until its sides are known.")
    if match.online:
        raise Conflict("This match is to be played online, so its tables keep no cards.")


def current_pairs(match: Match) -> dict[int, list[list[Player]]]:
    """Return, by table, the players whom each side has there now."""
    return current_pairs_of([match])[match.pk]


def current_pairs_of(matches: Sequence[Match]) -> dict[int, dict[int, list[list[Player]]]]:
    """Return `current_pairs` for each of these matches, by its id."""
    picks = set(Pick.objects.filter(side__match__in=matches).values_list("side", "board", "player"))
    return {
        match.pk: {
            table: [[each for each in side.players if (side.pk, table, each.pk) in picks] for side in match.sides.all()]
            for table in range(1, match.stage.competition.options.tables + 1)
        }
        for match in matches
    }


def seat_pairs(actor: Actor, cards: MatchCards, table: int, line_ups: Sequence[Sequence[int]]) -> None:
    """Record who is at a table from now on. A player leaves any other table. The caller holds the club's lock."""
    match = cards.match
    squads = [{player.pk: player for player in side.players} for side in cards.sides]
    if len(line_ups) != len(squads):
        raise Conflict("Name the players of each side.")
    lines.check_line_ups(match, line_ups, squads)
    check_eligible(actor, match, line_ups, squads)
    for side, named in zip(cards.sides, line_ups, strict=True):
        side.picks.filter(Q(board=table) | Q(player__in=named)).delete()
        Pick.objects.bulk_create(Pick(side=side, board=table, player_id=player) for player in named)
    if match.state == Match.State.READY and not cards.is_decided:
        _name_earlier_games(cards, table, line_ups, is_scorer(actor, match))


def check_eligible(
    actor: Actor, match: Match, line_ups: Sequence[Sequence[int]], squads: Sequence[dict[int, Player]]
) -> None:
    """Refuse a line-up that breaks the season's rules, from which a scorer is exempt."""
    competition = match.stage.competition
    if competition.season_id and not is_scorer(actor, match):
        for side, named, squad in zip(match.sides.all(), line_ups, squads, strict=True):
            if side.entry and named:
                eligibility.check_eligible(competition, side.entry, [[squad[pk] for pk in named]], "line_ups")


def _name_earlier_games(cards: MatchCards, table: int, line_ups: Sequence[Sequence[int]], by_scorer: bool) -> None:
    """Give a side's first players at a table the games that were marked there before anyone was named."""
    marked = [line for line in cards.lines if line.table == table and line.tap]
    CardPlayer.objects.bulk_create(
        CardPlayer(line=line, position=position, player_id=player)
        for position, named in enumerate(line_ups)
        if not any(line.line_up_ids[position] for line in marked)
        for line in marked
        if by_scorer or not line.by_scorer
        for player in named
    )
