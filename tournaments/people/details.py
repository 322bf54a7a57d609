from core.errors import Conflict
from tournaments.clubs import players
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.phone_numbers import clean_phone
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.live_play import live_play
from tournaments.models import Player, Result, User
from tournaments.names import clean_name
from tournaments.ratings import ledger
from tournaments.ratings.result_records import PlayPosition


def change_player(
    actor: User,
    player: Player,
    *,
    name: str | None = None,
    email: str | None = None,
    phone: str | None = None,
    number: str | None = None,
    rating: float | None = None,
) -> Player:
    """Change each field that is not None. Players may change their name, e-mail and phone; organisers, any field."""
    club = players.require_own_or_organiser(actor, player).club
    if number is not None or rating is not None:
        require(actor, club, Power.ORGANISE)
    with lock_and_process_results(club):
        player = players.find_player(player.pk)
        if player.anonymous:
            raise Conflict("This player has been made anonymous, so their details can no longer be changed.")
        if name is not None and (name := clean_name(name)) != player.name:
            before, old_name, player.name = mention(player), player.name, name
            players.add_former_names(player, [old_name])
            live_play().show_new_name(player)
            audit(club, actor, "player.renamed", player, "Renamed a player", before, mention(player))
        if email is not None and email != player.email:
            player.email = email and players.clean_email(email)
            audit(club, actor, "player.changed", player, f"Changed the e-mail address of {mention(player)}")
        if phone is not None and (phone := clean_phone(phone)) != player.phone:
            player.phone = phone
            audit(club, actor, "player.changed", player, f"Changed the phone number of {mention(player)}")
        if number is not None and number != player.number:
            player.number = players.clean_number(number)
            _require_unique_number(player)
            audit(club, actor, "player.changed", player, f"Changed the membership number of {mention(player)}")
        old_rating = player.start_rating
        if rating is not None:
            player.start_rating = players.clean_rating(rating)
        player.save()
        if player.start_rating != old_rating:
            summary = f"Changed where {mention(player)} starts"
            audit(club, actor, "player.changed", player, summary, f"{old_rating:g}", f"{rating:g}")
            ledger.replay_from(club, first_result_position(player))
    return player


def first_result_position(player: Player) -> PlayPosition | None:
    return ledger.earliest_position(Result.objects.filter(sides__appearances__player=player))


def _require_unique_number(player: Player) -> None:
    for other in player.club.players.exclude(pk=player.pk).exclude(number="") if player.number else ():
        if players.number_key(other.number) == players.number_key(player.number):
            raise Conflict(f"{other} has that number.", "number")
