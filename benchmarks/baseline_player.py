"""A plain determinised Monte Carlo player, against which the bots are measured.

For each decision it guesses the hidden cards a fixed number of times. On each guess it tries every legal action, plays
the rest of the hand at random, and totals the points gained. It uses only the engine's public API, shares no code with
the bots and has nothing tuned, so it stays the same when they change.
"""

import random
from contextlib import suppress

import engine

#: Winning the game counts for this many points more than the points that won it.
WIN_BONUS = 3
CARDS_IN_A_RUN = 3
MAX_TRIES = 10_000


def can_play(rules: engine.Rules) -> bool:
    """Return whether the baseline can guess the cards. It knows no draw, and needs some cards to be left undealt."""
    return not rules.robber and rules.hand_size * rules.players < len(rules.pack)


class BaselinePlayer:
    def __init__(self, seed: int, deals: int) -> None:
        self.rng, self.deals = random.Random(seed), deals

    def choose(self, view: engine.View) -> engine.Action:
        assert view.seat is not None
        if len(view.legal) == 1:
            return view.legal[0]
        side, totals = view.rules.side_of(view.seat), dict.fromkeys(view.legal, 0)
        for _ in range(self.deals):
            game = guess_game(view, self.rng)
            for action in view.legal:
                totals[action] += self._play_at_random(game.apply(action), side)
        return max(totals, key=totals.__getitem__)

    def _play_at_random(self, game: engine.Game, side: int) -> int:
        """Finish the hand at random, and return the side's lead over its nearest rival."""
        while game.to_act is not None:
            game = game.apply(self.rng.choice(game.legal_actions()))
        scores = [score + WIN_BONUS * (other == game.winner) for other, score in enumerate(game.scores)]
        return scores.pop(side) - max(scores)


def guess_game(view: engine.View, rng: random.Random) -> engine.Game:
    """Return a game that would give the seat this same view, with the cards that it cannot see dealt at random."""
    for _ in range(MAX_TRIES):
        # A guess fails if it leaves a seat too few cards to draw from, or makes an earlier action illegal.
        with suppress(ValueError, engine.IllegalAction):
            return _replay(view, *_guess_deck(view, rng))
    raise RuntimeError("No deal of the hidden cards agrees with the play so far.")


def _guess_deck(view: engine.View, rng: random.Random) -> tuple[list[str], list[list[str]]]:
    """Return a whole deck, and the cards that each seat has discarded."""
    rules, plays = view.rules, [play for trick in view.plays_by_trick for play in trick]
    seen = {*view.cards, *view.discards, *view.turned, *(card for _, card in plays)}
    unseen = [card for card in engine.PACK if card not in seen]
    rng.shuffle(unseen)

    # Each run is followed by a kick. One more kick, from the bottom of the pack, may come with no run before it.
    most_runs = (len(engine.PACK) - rules.hand_size * rules.players - 1) // (CARDS_IN_A_RUN * rules.players + 1)
    runs = min(len(view.turned[1:]), most_runs)
    dealt, discards = [], []
    for seat in range(rules.players):
        played = [card for player, card in plays if player == seat]
        taken = [view.turned[0]] if (seat, "take") in view.calls else []
        if seat == view.seat:
            held, thrown = list(view.cards), list(view.discards)
        else:
            voids, size = _void_suits(view, seat), view.hand_sizes[seat]
            allowed = [card for card in taken + unseen if card[1] not in voids and card not in played]
            if len(held := allowed[:size]) < size:
                raise ValueError("Too few cards are left for this seat.")
            spare = [card for card in taken + unseen if card not in held and card not in played]
            thrown = spare[: rules.hand_size + CARDS_IN_A_RUN * runs + len(taken) - size - len(played)]
            unseen = spare[len(thrown) :]
        cards = [card for card in played + held + thrown if card not in taken]
        dealt.append(rng.sample(cards, len(cards)))
        discards.append(thrown)

    from_eldest, deck = dealt[view.dealer + 1 :] + dealt[: view.dealer + 1], list[str]()
    for number, cards_each in enumerate([rules.hand_size, *[CARDS_IN_A_RUN] * runs]):
        deck += [cards.pop() for _ in range(cards_each) for cards in from_eldest]
        deck += view.turned[number : number + 1]
    return [*deck, *rng.sample(unseen, len(unseen)), *view.turned[runs + 1 :]], discards


def _void_suits(view: engine.View, seat: int) -> set[str]:
    """Return the suits that a seat has shown that it lacks, by failing to follow."""
    may_trump = view.trumps if view.rules.follow == "or-trump" else None
    return {
        trick[0].card[1]
        for trick in view.plays_by_trick
        for player, card in trick
        if player == seat and card[1] not in (trick[0].card[1], may_trump)
    }


def _replay(view: engine.View, deck: list[str], discards: list[list[str]]) -> engine.Game:
    scores = list(view.scores)
    for award in view.awards:
        scores[award.side] -= award.points
    game = engine.new_game(view.rules, view.dealer, scores).deal(deck)
    for _, call in view.calls:
        game = game.apply(call)
    while game.to_act is not None and discards[game.to_act]:
        game = game.apply(f"discard {discards[game.to_act].pop(0)}")
    for trick in view.plays_by_trick:
        for _, card in trick:
            game = game.apply(f"play {card}")
    return game
