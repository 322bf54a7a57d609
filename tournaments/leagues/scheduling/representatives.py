"""Who acts for a side when a match is arranged."""

from tournaments.models import Player, Side


def list_representatives(side: Side) -> list[Player]:
    """Return a team's captain, or else the players."""
    people = ([entry.team.captain] if entry.team else entry.players.all() for entry in side.entries)
    return [player for each in people for player in each if player]


def is_all_bots(side: Side) -> bool:
    return bool(side.players) and all(player.bot for player in side.players)
