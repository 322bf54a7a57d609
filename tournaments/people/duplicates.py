"""Finds and merges players who are on a club's list twice. `overview.players.merge` also merges their live games."""

from django.db.models import QuerySet

from core.errors import Conflict, Invalid
from tournaments.clubs import notify, players
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.erased_details import record_erased_details
from tournaments.competitions.entries import teams
from tournaments.models import Appearance, CardPlayer, Entrant, Pick, Player, Report, Result, Single, User
from tournaments.models.clubs import START_RATING
from tournaments.names import find_near_duplicates
from tournaments.people.details import first_result_position
from tournaments.ratings import ledger

_MAX_NAMES_COMPARED = 20_000


def merge_candidates(player: Player) -> QuerySet[Player]:
    return player.club.players.filter(bot=player.bot, anonymous=False).exclude(pk=player.pk)


def likely_duplicates(player: Player) -> list[Player]:
    """Return the club's other players whose names are nearly the same as this player's."""
    others = merge_candidates(player)[:_MAX_NAMES_COMPARED]
    return [other for other in others if any(find_near_duplicates([other.name, player.name], 1))]


def validate_merge(kept: Player, duplicate: Player) -> None:
    """Raise a refusal unless the two players could be the same person."""
    both = f"{kept} and {duplicate}"
    if kept == duplicate or kept.club_id != duplicate.club_id:
        raise Invalid("Choose two different players of one club.", "duplicate")
    if kept.bot != duplicate.bot:
        raise Conflict("A bot can be merged only with a bot of the same level.")
    if kept.anonymous or duplicate.anonymous:
        raise Conflict("A player who has been made anonymous cannot be merged.")
    if kept.user_id and duplicate.user_id:
        raise Conflict(f"{both} each have an account. Take one out of the club first, under Members.")
    shared = Result.objects.filter(sides__appearances__player=kept).filter(sides__appearances__player=duplicate)
    if result := shared.exclude(status=Result.Status.CLEARED).first():
        raise Conflict(f"{both} played at the same table, so they are two people: {result}.")
    entry_ids = dict(Entrant.objects.filter(player=kept).values_list("competition", "entry"))
    clashes = Entrant.objects.filter(player=duplicate, competition__in=entry_ids)
    for entrant in clashes.select_related("competition", "entry"):
        if entrant.entry_id != entry_ids[entrant.competition_id] or entrant.entry.team_id is None:
            raise Conflict(f"{both} have both entered {entrant.competition}, and nobody can be in an event twice.")


def absorb_duplicate(actor: User, kept: Player, duplicate: Player) -> None:
    """Give the kept player the duplicate's results and any details that are missing, then delete the duplicate.

    The ratings are replayed. The caller holds the club's lock and has called `validate_merge`.
    """
    replay_position, names = first_result_position(duplicate), [*duplicate.former_names, duplicate.name]
    if kept.start_rating == START_RATING != duplicate.start_rating:
        kept.start_rating, replay_position = duplicate.start_rating, ledger.BEGINNING
    _move_rows(kept, duplicate)
    record_erased_details(kept, names=names, number=duplicate.number, email=duplicate.email)
    players.add_former_names(kept, names)
    kept.email = kept.email or duplicate.email
    kept.phone = kept.phone or duplicate.phone
    kept.number = kept.number or duplicate.number
    kept.user = kept.user or duplicate.user
    # Undoing an import removes the players that it created, which is right only if it created both of these.
    if kept.imported_by_id != duplicate.imported_by_id:
        kept.imported_by = None
    audit(kept.club, actor, "player.merged", kept, f"Merged {mention(duplicate)} into {mention(kept)}")
    duplicate.log_mentions.update(player=kept)
    notify.merge_players(kept, duplicate)
    players.record_deletion(duplicate)
    duplicate.delete()
    kept.save()
    ledger.replay_from(kept.club, replay_position)


def _move_rows(kept: Player, duplicate: Player) -> None:
    # Where both players are listed in the same place, such as a squad, the duplicate's listing is deleted.
    places = ((Appearance, "side"), (CardPlayer, "line"), (Entrant, "entry"), (Pick, "side"), (Single, "hall"))
    for model, place in places:
        rows = model.objects.filter(player=duplicate)
        rows.filter(**{f"{place}__in": model.objects.filter(player=kept).values(place)}).delete()
        rows.update(player=kept)
    kept.teams.add(*duplicate.teams.all())
    duplicate.captaincies.update(captain=kept)
    duplicate.payment_shares.update(player=kept)
    teams.delete_squad_requests(duplicate.squad_requests.filter(team__squad_requests__player=kept))
    duplicate.squad_requests.update(player=kept)
    teams.delete_squad_requests(kept.squad_requests.filter(team__squad=kept))
    for related in (duplicate.departures, duplicate.erased_details, duplicate.former_members):
        related.update(player=kept)
    for report in Report.objects.filter(match__stage__competition__club=kept.club):
        for game in report.score.get("by_game", ()):
            for line_up in game.get("line_ups", ()):
                line_up[:] = [kept.pk if pk == duplicate.pk else pk for pk in line_up]
        Report.objects.filter(pk=report.pk).update(score=report.score)
