"""The people on a club's books."""

from collections.abc import Sequence

from django.db.models import RestrictedError

import engine.bots
from tournaments.clubs.changes import audit, changing
from tournaments.clubs.names import clean_name
from tournaments.clubs.permissions import Power, find, require
from tournaments.errors import Conflict, Invalid
from tournaments.models import Club, Player, User
from tournaments.models.clubs import START_RATING

MAX_AT_ONCE = 1024
MAX_RATING = 4000


def add_players(
    actor: User, club: Club, names: Sequence[str], *, rating: float | None = None, bot: str = ""
) -> list[Player]:
    require(actor, club, Power.ORGANISE)
    if len(names) > MAX_AT_ONCE:
        raise Invalid(f"Add up to {MAX_AT_ONCE} players at a time.", "name")
    if bot and bot not in engine.bots.LEVELS:
        raise Invalid(f"{bot!r} is not one of the levels {', '.join(engine.bots.LEVELS)}.", "bot")
    if rating is not None and not 0 <= rating <= MAX_RATING:
        raise Invalid(f"Give a rating from 0 to {MAX_RATING}.", "rating")
    start = START_RATING if rating is None else rating
    players = [Player(club=club, name=clean_name(name), start_rating=start, bot=bot) for name in names]
    with changing(club):
        for player in Player.objects.bulk_create(players):
            audit(club, actor, "player.added", player, f"Added the player {player}")
    return players


def add_self(actor: User, club: Club) -> Player:
    """Put a member who has only been organising on the list of players."""
    require(actor, club, Power.PLAY)
    with changing(club):
        player, added = Player.objects.get_or_create(club=club, user=actor, defaults={"name": str(actor)})
        if added:
            audit(club, actor, "player.added", player, f"Added the player {player}")
    return player


def rename_player(actor: User, player: Player, name: str) -> None:
    require(actor, player.club, Power.PLAY if player.user_id == actor.pk else Power.ORGANISE)
    with changing(player.club):
        before, player.name = player.name, clean_name(name)
        player.save(update_fields=["name"])
        audit(player.club, actor, "player.renamed", player, "Renamed a player", before, player.name)


def remove_player(actor: User, player: Player) -> None:
    """Undo the adding of a player. One who has played stays, because others' ratings rest on their games."""
    require(actor, player.club, Power.ORGANISE)
    with changing(player.club):
        audit(player.club, actor, "player.removed", player, f"Removed the player {player}")
        if not delete_if_unused(player):
            raise Conflict(f"{player} has entries or games, so must stay on the club's books.")


def delete_if_unused(player: Player) -> bool:
    try:
        Player.objects.filter(pk=player.pk).delete()
    except RestrictedError:
        return False
    return True


def find_player(player_id: int) -> Player:
    return find(Player.objects.select_related("club", "user"), pk=player_id)


def players_by_id(club: Club, ids: Sequence[int], field: str) -> list[Player]:
    found = club.players.in_bulk(ids)
    for player_id in ids:
        if player_id not in found:
            raise Invalid(f"{club} has no player with the id {player_id}.", field)
    return [found[player_id] for player_id in ids]
