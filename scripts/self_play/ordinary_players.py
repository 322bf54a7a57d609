"""Players who discard and play by the search's rules of thumb, in all of its styles, as ordinary people might."""

import numpy as np

from engine.bots.learnt.features import Kind
from engine.bots.learnt.knowledge import Knowledge, cards_beating
from engine.bots.search.card_values import CardValues
from engine.bots.search.tactics import STYLES, Tactics
from engine.cards import SUITS
from engine.presets import preset
from scripts.self_play.hands import Array, count


class OrdinaryPlayers:
    def __init__(self, players: int) -> None:
        by_suit = [CardValues(preset("all-fours", players=players), suit) for suit in SUITS]
        self._tactics = np.array([[Tactics(values, style) for style in STYLES] for values in by_suit])
        self._extra_for_jack = by_suit[0].worth[by_suit[0].jack.bit_length()] - 1
        self._jacks = np.array([values.jack for values in by_suit])

    def choose(self, kind: Kind, known: Knowledge, legal: Array, styles: Array) -> list[int]:
        """Return each seat's card. `styles` holds the place of each seat's style in `STYLES`."""
        suits, trick = count((known.trumps & -known.trumps) - 1), known.trick
        tactics = self._tactics[suits, styles]
        if kind == "discard":
            spare = known.hand ^ np.array([*map(Tactics.keep_after_discarding, tactics, known.hand.tolist())])
            return list(spare & -spare)
        if not trick.size:
            return [*map(Tactics.choose_lead, tactics, legal.tolist(), known.unseen.tolist())]
        stake = trick.pips + self._extra_for_jack * (trick.cards & self._jacks[suits] != 0)
        if trick.size == len(known.trails) - 1:
            columns = [legal, legal & cards_beating(trick.best, known.trumps), trick.ours, stake]
            return [*map(Tactics.choose_last_card, tactics, *(column.tolist() for column in columns))]
        columns = [legal, trick.best, trick.suit, trick.ours, stake, known.unseen]
        return [*map(Tactics.choose_early_card, tactics, *(column.tolist() for column in columns))]
