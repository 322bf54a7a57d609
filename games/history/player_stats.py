"""What each seat did with its cards, tallied when a game ends so that a player's page need replay nothing."""

from collections import Counter

from django.db.models import Count, Sum

import engine
from games.models import Outing
from tournaments.live_play import PlayerStats
from tournaments.models import Player

_TAKEN = {"high": ["high"], "low": ["low"], "jack": ["jack"], "hang-jack": ["jack", "hang_jacks"], "game": ["game_won"]}


def count_seat_stats(game: engine.Game, seat: int) -> Counter[str]:
    """High, Low and Jack go to the seat that held or won the card. Game goes to both partners."""
    counts: Counter[str] = Counter()
    side = game.rules.side_of(seat)
    for hand in game.hands:
        said = [call.action for call in hand.calls if call.seat == seat]
        counts["chances_to_beg"] += "stand" in said or "beg" in said
        counts["begs"] += "beg" in said
        if hand.taken is None:
            continue
        if hand.bid and hand.bid.seat == seat:
            counts["bids"] += 1
            counts["bids_made"] += not any(award.kind == "set" for award in hand.awards)
        if game.rules.scoring == "all-fours":
            counts["hands"] += 1
            for award in hand.taken:
                if award.side == side and award.seat in (seat, None):
                    counts.update(_TAKEN.get(award.kind, ()))
    return counts


def total_player_stats(player: Player) -> PlayerStats:
    sums = {f"all_{name}": Sum(name, default=0) for name in PlayerStats._fields if name != "games"}
    totals = Outing.objects.filter(player=player).aggregate(all_games=Count("pk"), **sums)
    return PlayerStats(*(totals[f"all_{name}"] for name in PlayerStats._fields))
