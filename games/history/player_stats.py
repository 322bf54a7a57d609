"""Counts what each seat achieved. The counts are stored when a game ends, so a player's page replays nothing."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, Sum

import engine
from games.models import Outing
from tournaments.models import Player

#: For each kind of award, the fields of `PlayerStats` that it adds one to.
_COUNTS_BY_AWARD = {
    "high": ["high"],
    "low": ["low"],
    "jack": ["jack"],
    "hang-jack": ["jack", "hang_jacks"],
    "game": ["game_won"],
}


class PlayerStats(NamedTuple):
    """Each field is a total over a player's finished live games."""

    games: int
    #: `hands` counts the hands played out for High, Low, Jack and Game. The next five count the points taken in them.
    hands: int
    high: int
    low: int
    jack: int
    game_won: int
    hang_jacks: int
    chances_to_beg: int
    begs: int
    #: `bids` counts the auctions won, and `bids_made` the winning bids that succeeded.
    bids: int
    bids_made: int

    def rates(self) -> list[tuple[str, int, int, str]]:
        """Return rows such as ("Begs", 3, 10, "chance"), leaving out anything that the player had no chance to do."""
        points = {"High": self.high, "Low": self.low, "Jack": self.jack, "Game": self.game_won}
        rows = [
            *((f"Takes {point}", count, self.hands, "hand") for point, count in points.items()),
            ("Hangs a Jack", self.hang_jacks, self.hands, "hand"),
            ("Begs", self.begs, self.chances_to_beg, "chance"),
            ("Makes a bid", self.bids_made, self.bids, "bid"),
        ]
        return [(label, count, out_of, unit) for label, count, out_of, unit in rows if out_of]


def count_seat_stats(game: engine.Game, seat: int) -> Counter[str]:
    """Return one seat's counts for a game, keyed by the fields of `PlayerStats`.

    High, Low and Jack go to the seat that held or won the card. Game goes to both partners.
    """
    counts: Counter[str] = Counter()
    side = game.rules.side_of(seat)
    for hand in game.hands:
        calls = [call.action for call in hand.calls if call.seat == seat]
        counts["chances_to_beg"] += "stand" in calls or "beg" in calls
        counts["begs"] += "beg" in calls
        if hand.taken is None:
            continue
        if hand.bid and hand.bid.seat == seat:
            counts["bids"] += 1
            counts["bids_made"] += not any(award.kind == "set" for award in hand.awards)
        if game.rules.scoring == "all-fours":
            counts["hands"] += 1
            for award in hand.taken:
                if award.side == side and award.seat in (seat, None):
                    counts.update(_COUNTS_BY_AWARD.get(award.kind, ()))
    return counts


def total_player_stats(player: Player) -> PlayerStats:
    sums = {f"all_{name}": Sum(name, default=0) for name in PlayerStats._fields if name != "games"}
    # A duplicate's deal is not a whole game, and while it is secret these counts would tell who held what.
    outings = Outing.objects.filter(player=player, game__table__deal_set=None)
    totals = outings.aggregate(all_games=Count("pk"), **sums)
    return PlayerStats(*(totals[f"all_{name}"] for name in PlayerStats._fields))
