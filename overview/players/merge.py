"""Merges two players, across both their results and their live games."""

from games.history import player_data
from tournaments.clubs.job_leases import require_no_running_import
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.players import find_player
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Player, User
from tournaments.people import duplicates


def merge_players(actor: User, kept: Player, duplicate: Player) -> Player:
    """Give the duplicate's history to the kept player and delete the duplicate, in one transaction."""
    require(actor, kept.club, Power.ORGANISE)
    with lock_and_process_results(kept.club):
        kept, duplicate = find_player(kept.pk), find_player(duplicate.pk)
        require_no_running_import(kept.club)
        duplicates.validate_merge(kept, duplicate)
        player_data.merge_players(kept, duplicate)
        duplicates.absorb_duplicate(actor, kept, duplicate)
    return kept
