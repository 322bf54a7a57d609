"""A player that searches every decision for the best chance of winning the game."""

import logging
from contextlib import suppress

from engine.actions import Action
from engine.bots.club import ClubBot
from engine.bots.search.candidates import candidates
from engine.bots.search.race import ChoiceRace
from engine.seat_view import View

logger = logging.getLogger(__name__)

#: The work that it sets itself. An ordinary processor does more, so that the seed decides a move and not the clock.
CARDS_A_SECOND = 600_000
#: With fewer deals than this, a search is a worse guide than the rules of thumb.
FEWEST_DEALS = 12


class StrongBot(ClubBot):
    def decide(self, view: View, seat: int) -> Action:
        deadline = self.clock() + 0.94 * self.seconds

        def watch_the_clock() -> None:
            if self.clock() > deadline:
                raise TimeoutError

        try:
            race = ChoiceRace(view, candidates(view), self.chance)
            with suppress(TimeoutError):
                race.run(self.seconds * CARDS_A_SECOND, watch_the_clock)
            if race.deals >= FEWEST_DEALS or len(race.running) == 1:
                return race.leader
        except Exception:
            logger.exception("The search failed, so the club bot's move is played.")
        return super().decide(view, seat)
