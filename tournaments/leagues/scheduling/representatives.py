"""Identifies who acts for a side when a match is arranged."""

from tournaments.models import Player, Side


def list_representatives(side: Side) -> list[Player]:
    """Return the captain if the side is a team, or else the side's players."""
    people = ([entry.team.captain] if entry.team else entry.players.all() for entry in side.entries)
    return [player for group in people for player in group if player]


def can_be_notified(player: Player) -> bool:
    """Return whether a player has an account, or has asked for notices on the phone that holds their private link."""
    return bool(player.user_id or player.push_subscriptions.all())


def is_all_bots(side: Side) -> bool:
    return bool(side.players) and all(player.bot for player in side.players)
