"""Adds, finds and removes a club's players, and validates their details."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import RestrictedError

import engine.bots
from core.errors import Conflict, Invalid
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.models import Club, Player, User
from tournaments.models.accounts import Revocation
from tournaments.models.clubs import START_RATING
from tournaments.names import clean_name, name_key

MAX_AT_ONCE = 1024
MAX_RATING = 4000
_MAX_NUMBER_LENGTH = 20
_MAX_FORMER_NAMES = 20


def clean_level(bot: str) -> str:
    if bot and bot not in engine.bots.LEVELS:
        raise Invalid(f"{bot[:40]!r} is not one of the levels {', '.join(engine.bots.LEVELS)}.", "bot")
    return bot


def clean_rating(rating: float) -> float:
    if not 0 <= rating <= MAX_RATING:
        raise Invalid(f"Give a rating from 0 to {MAX_RATING}.", "rating")
    return rating


def clean_email(email: str) -> str:
    try:
        validate_email(email if len(email) <= 254 and email.isprintable() else "")
    except ValidationError as error:
        raise Invalid("Give an e-mail address such as ann@example.org.", "email") from error
    return email


def clean_number(number: str) -> str:
    if len(number) > _MAX_NUMBER_LENGTH or not number.isprintable():
        raise Invalid(f"A membership number is up to {_MAX_NUMBER_LENGTH} letters and digits.", "number")
    return number


def number_key(number: str) -> str:
    """Return a key for comparing membership numbers, since a spreadsheet may turn 007 into 7 or 7.0."""
    return name_key(number).removesuffix(".0").lstrip("0") or number[:1]


def add_former_names(player: Player, names: Sequence[str]) -> None:
    """Add to the player's former names, without saving the player."""
    known = {name_key(name): name for name in (*player.former_names, *names)}
    known.pop(name_key(player.name), None)
    player.former_names = list(known.values())[-_MAX_FORMER_NAMES:]


def add_players(
    actor: User, club: Club, names: Sequence[str], *, rating: float | None = None, bot: str = ""
) -> list[Player]:
    require(actor, club, Power.ORGANISE)
    if len(names) > MAX_AT_ONCE:
        raise Invalid(f"Add up to {MAX_AT_ONCE} players at a time.", "name")
    bot, start = clean_level(bot), START_RATING if rating is None else clean_rating(rating)
    players = [Player(club=club, name=clean_name(name), start_rating=start, bot=bot) for name in names]
    with lock_club(club):
        for player in Player.objects.bulk_create(players):
            audit(club, actor, "player.added", player, f"Added the player {mention(player)}")
    return players


def get_or_add_player(actor: User, club: Club, name: str, field: str) -> Player:
    """Return the club's player of this name, adding one if there is none. Refuse a name that two players share."""
    name = clean_name(name, field)
    matching = [player for player in club.players.all() if name_key(player.name) == name_key(name)]
    if len(matching) > 1:
        raise Conflict(f"{club} has more than one {name}. Choose between them on the event’s own page.", field)
    return (matching or add_players(actor, club, [name]))[0]


def add_self(actor: User, club: Club) -> Player:
    """Put a member on the list of players if they are not on it, and return their player."""
    with lock_club(club):
        require(actor, club, Power.PLAY)
        return get_or_add_member_player(actor, club, actor)


def get_or_add_member_player(actor: User, club: Club, user: User) -> Player:
    """Return a member's player, who is added if there is none. The caller holds the club's lock."""
    player, added = Player.objects.get_or_create(club=club, user=user, defaults={"name": str(user)})
    if added:
        audit(club, actor, "player.added", player, f"Added the player {mention(player)}")
    return player


def require_own_or_organiser(actor: User, player: Player) -> Access:
    return require(actor, player.club, Power.PLAY if player.user_id == actor.pk else Power.ORGANISE)


def remove_player(actor: User, player: Player) -> None:
    """Delete a player who has no entries or games. Other players' ratings depend on anyone who has played."""
    require(actor, player.club, Power.ORGANISE)
    with lock_club(player.club):
        audit(player.club, actor, "player.removed", player, f"Removed the player {mention(player)}")
        if not delete_if_unused(player):
            advice = "Merge or anonymise them instead."
            raise Conflict(f"{player} has entries, games or payments, so cannot be removed. {advice}")
        record_deletion(player)


def record_deletion(player: Player) -> None:
    """Close the sockets of a deleted player's private link, and keep a restore from reviving the link."""
    Revocation.record(Revocation.Kind.PLAYER, player.pk)
    recheck_sockets(player)


def delete_if_unused(player: Player) -> bool:
    """Delete a player who has no entries or games, and return whether they were deleted."""
    try:
        Player.objects.filter(pk=player.pk).delete()
    except RestrictedError:
        return False
    return True


def find_player(player_id: int) -> Player:
    return find(Player.objects.select_related("club", "user"), pk=player_id)


def players_by_id(club: Club, ids: Sequence[int], field: str) -> list[Player]:
    by_id = club.players.in_bulk(ids)
    for player_id in ids:
        if player_id not in by_id:
            raise Invalid(f"{club} has no player with the id {player_id}.", field)
    return [by_id[player_id] for player_id in ids]
