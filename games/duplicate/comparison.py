"""Lays out how each table played one deal, for the deal's page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import engine
from engine.cards import SUIT_NAMES
from engine.hand import Trick
from games.duplicate import coach
from games.duplicate.matchpoints import Line, score_of
from games.duplicate.standings import Standing
from games.models import Deal, Game, Move

_COMPASS = {2: ("South", "North"), 4: ("South", "West", "North", "East")}
_TO_THE_RIGHT = ("South", "East", "North", "West")


class Step(NamedTuple):
    """A call, a discard or a card that was played."""

    seat: str
    text: str
    #: Whether this is where the hand first went differently from the viewer's own.
    departs: bool
    led: bool = False
    won: bool = False


class Playing(NamedTuple):
    """One table's play of the deal."""

    name: str
    line: Line
    #: This is None for the coach.
    game: Game | None
    is_own: bool
    is_same_as_own: bool
    calls: list[Step]
    trumps: str
    discards: list[Step]
    #: In a game with a draw, each seat and how many trumps it kept.
    kept: list[tuple[str, int]]
    #: Each trick's cards, by seat. A seat that was passed over has None.
    tricks: list[list[Step | None]]


def seat_names(deal: Deal) -> Sequence[str]:
    players = deal.deal_set.game_rules.players
    return _TO_THE_RIGHT if players == 4 and engine.PRESETS[deal.deal_set.preset].to_the_right else _COMPASS[players]


def lay_out(
    deal: Deal, side: int, own: Standing | None, others: Sequence[Standing], contender_names: Mapping[int, str]
) -> list[Playing]:
    """Return the viewer's play, the coach's if it is ready, and then the others'. They all held this side's cards."""
    shown = [own, *others] if own else list(others)
    results = deal.results.filter(contender__in=[each.contender for each in shown]).select_related("game__table")
    games = {result.contender_id: result.game for result in results if result.game}
    actions = defaultdict(list)
    for game_id, text in Move.objects.filter(game__in=games.values(), seat__isnull=False).values_list("game", "text"):
        actions[game_id].append(text)
    start, names = coach.dealt(deal), seat_names(deal)
    own_game = games.get(own.contender.pk) if own else None
    own_actions = _sort_discards(actions[own_game.pk]) if own_game else None

    def describe(name: str, line: Line | None, game: Game | None, made: list[str]) -> Playing:
        final = reduce(engine.Game.apply, made, start)
        assert final.hand is not None
        made = _sort_discards(made)
        pairs = enumerate(zip(made, own_actions or (), strict=False))
        departure = next((at for at, (ours, theirs) in pairs if ours != theirs), None)
        departing = None if departure is None else made[departure]

        def step(seat: int, verb: str, card: str, **marks: bool) -> Step:
            return Step(names[seat], card, f"{verb} {card}" == departing, **marks)

        def by_seat(trick: Trick) -> list[Step | None]:
            leader, winner = trick.plays[0].seat, trick.winner
            steps = {
                seat: step(seat, "play", card, led=seat == leader, won=seat == winner) for seat, card in trick.plays
            }
            return [steps.get(seat) for seat in range(len(names))]

        hand, is_own = final.hand, game is not None and game == own_game
        return Playing(
            name,
            line or Line(score_of(final.scores, side), side, 0, 0),
            game,
            is_own,
            is_same_as_own=not is_own and made == own_actions,
            calls=[Step(names[seat], _in_words(call), at == departure) for at, (seat, call) in enumerate(hand.calls)],
            trumps=SUIT_NAMES[hand.trumps] if hand.trumps else "",
            discards=[step(seat, "discard", card) for seat, card in hand.discards],
            kept=list(zip(names, hand.draw.kept, strict=True)) if hand.draw else [],
            tricks=list(map(by_seat, hand.tricks)),
        )

    playings = [
        describe(contender_names[each.contender.pk], each.by_deal[deal.number], game, actions[game.pk])
        for each in shown
        if (game := games.get(each.contender.pk))
    ]
    if deal.coach_actions and side < len(deal.coach_actions):
        playings.insert(int(own_game is not None), describe("The coach", None, None, deal.coach_actions[side]))
    return playings


def _in_words(call: engine.Action) -> str:
    return f"names {SUIT_NAMES[call.suit]}" if call.verb == "trumps" else str(call)


def _sort_discards(actions: Iterable[str]) -> list[str]:
    """Return the actions with the discards in order, since a player chooses them all together."""
    listed = list(actions)
    discards = iter(sorted(action for action in listed if action.startswith("discard")))
    return [next(discards) if action.startswith("discard") else action for action in listed]
