"""Counts how the Jacks have fallen in the site's shuffles, and compares the counts with the odds.

The sweep adds each game to running totals once, so reading them costs the same however many hands there have been.
A game is added only when it is over, because on a quiet site the totals would give away a hand that is in play.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q

import engine
from engine.cards import Card
from games.models import Game, JackCount, Move, Table
from games.play import sql

#: The title and the explanation of each measure.
MEASURES = {
    "dealt": ("Jacks dealt", "Any Jack, in anybody’s first cards, unless the whole pack is dealt."),
    "dealer": ("Jacks dealt to the dealer", "Any Jack, in the dealer’s own first cards."),
    "kicked": ("Jacks kicked", "The first card turned up is a Jack. The odds are 1 in 13."),
    "trump": ("Jack of trumps dealt", "Somebody’s first cards have the Jack of the suit that is first turned up."),
}
#: With fewer hands than this, the normal curve is too rough a guide to the range.
MIN_HANDS = 100
#: A normal variable is within this many standard deviations of its mean 99 times in 100.
_DEVIATIONS = 2.576
_GAMES_PER_SWEEP = 200
_JACKS = 4


class Observation(NamedTuple):
    measure: str
    seen: int
    expected: float
    variance: float


class Comparison(NamedTuple):
    title: str
    explanation: str
    hands: int
    seen: int
    expected: float
    low: int
    high: int

    @property
    def can_judge(self) -> bool:
        return self.hands >= MIN_HANDS

    @property
    def is_in_range(self) -> bool:
        return self.low <= self.seen <= self.high


def observe(rules: engine.Rules, deck: Sequence[Card]) -> Iterator[Observation]:
    """Yield what one deck shows of each measure. Only the first deal counts, since any run is the players' choice."""
    dealt, pack = deck[: rules.players * rules.hand_size], len(deck)
    if len(dealt) < pack:
        yield _jacks_among("dealt", dealt, pack)
    yield _jacks_among("dealer", dealt[rules.players - 1 :: rules.players], pack)
    if rules.trumps_by == "turn-up":
        kicked = deck[len(dealt)]
        yield _jacks_among("kicked", [kicked], pack)
        chance = (1 - _JACKS / pack) * len(dealt) / (pack - 1)
        yield Observation("trump", f"J{kicked[1]}" in dealt, chance, chance * (1 - chance))


def _jacks_among(measure: str, cards: Sequence[Card], pack: int) -> Observation:
    """Count the Jacks among some cards from a pack of this size. Their number has a hypergeometric distribution."""
    share, size = _JACKS / pack, len(cards)
    variance = size * share * (1 - share) * (pack - size) / (pack - 1)
    return Observation(measure, sum(card[0] == "J" for card in cards), size * share, variance)


def count_ended_games() -> None:
    """Add a batch of games to the totals. Abandoned games count too, or leaving a bad hand would skew them."""
    ended = Q(finished_at__isnull=False) | Q(table__state=Table.State.CLOSED)
    waiting = Game.objects.filter(awaits_jack_count=True)
    starts = waiting.filter(ended).order_by("pk").values_list("pk", "start")[:_GAMES_PER_SWEEP]
    rules = {pk: engine.Rules.from_dict(start["rules"]) for pk, start in starts}
    if not rules:
        return
    by_measure = defaultdict(list)
    for game_id, deck in Move.objects.filter(game__in=rules, seat=None).order_by().values_list("game", "text"):
        for observation in observe(rules[game_id], deck.split()):
            by_measure[observation.measure].append(observation)
    with sql.write_transaction():
        if waiting.filter(pk__in=rules).update(awaits_jack_count=False) < len(rules):
            transaction.set_rollback(True)  # Another sweep has counted some of them.
            return
        JackCount.objects.bulk_create([JackCount(measure=measure) for measure in MEASURES], ignore_conflicts=True)
        for measure, observations in sorted(by_measure.items()):
            JackCount.objects.filter(measure=measure).update(
                hands=F("hands") + len(observations),
                seen=F("seen") + sum(each.seen for each in observations),
                expected=F("expected") + sum(each.expected for each in observations),
                variance=F("variance") + sum(each.variance for each in observations),
            )


def compare_with_odds() -> list[Comparison]:
    """Return each measure that has been counted, with the range in which a fair shuffle puts it 99 times in 100."""
    counts = JackCount.objects.filter(hands__gt=0).in_bulk(field_name="measure")
    return [_compare(counts[measure]) for measure in MEASURES if measure in counts]


def _compare(count: JackCount) -> Comparison:
    spread = _DEVIATIONS * math.sqrt(count.variance)
    low, high = max(0, round(count.expected - spread)), round(count.expected + spread)
    return Comparison(*MEASURES[count.measure], count.hands, count.seen, count.expected, low, high)
