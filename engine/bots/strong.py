"""The `strong` bot searches every decision for the best chance of winning the game, or for the most points.

In the games that its networks were trained on, they rate the choices first, and the search weighs only the close ones.
"""

import logging
from contextlib import suppress

from engine.actions import Action
from engine.bots.club import ClubBot
from engine.bots.learnt.ratings import is_trained_for, rate_actions
from engine.bots.search.candidates import candidate_actions
from engine.bots.search.race import ChoiceRace
from engine.seat_view import View

logger = logging.getLogger(__name__)

#: How many simulated cards the bot plays for each second of its time limit. An ordinary processor is faster than this,
#: so the search normally stops at this count, before the time is up, and a seed gives the same move each time.
CARDS_A_SECOND = 600_000
#: A search of fewer deals than this is a worse guide than the `club` bot's rules of thumb.
FEWEST_DEALS = 12
#: A choice that the networks rate more than this many points below the best is not searched.
_CLOSE = 0.1


class StrongBot(ClubBot):
    def decide(self, view: View, seat: int) -> Action:
        deadline = self.clock() + 0.94 * self.seconds

        def check_deadline() -> None:
            if self.clock() > deadline:
                raise TimeoutError

        try:
            ratings = _close_choices(view) if is_trained_for(view.rules) else None
            actions = list(ratings or candidate_actions(view))
            if len(actions) == 1:
                return actions[0]
            race = ChoiceRace(view, actions, self.rng, for_points=bool(view.rules.hands), head_starts=ratings)
            with suppress(TimeoutError):
                race.run(self.seconds * CARDS_A_SECOND, check_deadline)
            if race.deals >= FEWEST_DEALS:
                return race.leader
            if ratings:
                return actions[0]
        except Exception:
            logger.exception("The search failed, so the club bot's move is played.")
        return super().decide(view, seat)


def _close_choices(view: View) -> dict[Action, float]:
    """Return the choices that the networks cannot settle between, with their ratings, from the best down."""
    ratings = rate_actions(view)
    ranked = sorted(candidate_actions(view) if view.phase == "play" else ratings, key=lambda action: -ratings[action])
    # Discards differ by so little that a search would add more noise than knowledge.
    close = ranked[:1] if view.phase == "discard" else ranked
    return {action: ratings[action] for action in close if ratings[action] >= ratings[ranked[0]] - _CLOSE}
