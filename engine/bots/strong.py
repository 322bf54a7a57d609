"""The `strong` bot searches every decision for the best chance of winning the game, or for the most points."""

import logging
from contextlib import suppress

from engine.actions import Action
from engine.bots.club import ClubBot
from engine.bots.search.candidates import candidate_actions
from engine.bots.search.race import ChoiceRace
from engine.seat_view import View

logger = logging.getLogger(__name__)

#: How many simulated cards the bot plays for each second of its time limit. An ordinary processor is faster than this,
#: so the search normally stops at this count, before the time is up, and a seed gives the same move each time.
CARDS_A_SECOND = 600_000
#: A search of fewer deals than this is a worse guide than the `club` bot's rules of thumb.
FEWEST_DEALS = 12


class StrongBot(ClubBot):
    def decide(self, view: View, seat: int) -> Action:
        deadline = self.clock() + 0.94 * self.seconds

        def check_deadline() -> None:
            if self.clock() > deadline:
                raise TimeoutError

        try:
            race = ChoiceRace(view, candidate_actions(view), self.rng, for_points=bool(view.rules.hands))
            with suppress(TimeoutError):
                race.run(self.seconds * CARDS_A_SECOND, check_deadline)
            if race.deals >= FEWEST_DEALS or len(race.contenders) == 1:
                return race.leader
        except Exception:
            logger.exception("The search failed, so the club bot's move is played.")
        return super().decide(view, seat)
