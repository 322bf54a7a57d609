"""Making one player of two records of the same person."""

from core.errors import Conflict, Invalid
from tournaments.clubs import erased_details, notify, players
from tournaments.clubs.audit_log import mention
from tournaments.clubs.job_leases import require_no_running_import
from tournaments.clubs.locking import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.live_play import live_play
from tournaments.models import Appearance, Entrant, Pick, Player, Report, Result, Single, User
from tournaments.models.clubs import START_RATING
from tournaments.names import find_near_duplicates
from tournaments.people.details import first_result
from tournaments.ratings import ledger

_MOST_COMPARED = 20_000


def merge_players(actor: User, kept: Player, gone: Player) -> Player:
    """`kept` takes all that `gone` has done, and any account or detail that it lacks. The ratings are replayed."""
    club = kept.club
    require(actor, club, Power.ORGANISE)
    with lock_and_process_results(club):
        kept, gone = players.find_player(kept.pk), players.find_player(gone.pk)
        require_no_running_import(club)
        validate_merge(kept, gone)
        place = first_result(gone)
        if kept.start_rating == START_RATING != gone.start_rating:
            kept.start_rating, place = gone.start_rating, ledger.BEGINNING
        _hand_over(kept, gone)
        gone.erased_details.update(player=kept)
        erased_details.record_erased_details(
            kept, names=[*gone.former_names, gone.name], number=gone.number, email=gone.email
        )
        players.add_former_names(kept, [*gone.former_names, gone.name])
        kept.email, kept.number, kept.user = (
            kept.email or gone.email,
            kept.number or gone.number,
            kept.user or gone.user,
        )
        # No import made this player alone any more, so undoing one must not remove them.
        kept.imported_by = kept.imported_by if kept.imported_by_id == gone.imported_by_id else None
        audit(club, actor, "player.merged", kept, f"Merged {mention(gone)} into {mention(kept)}")
        gone.log_mentions.update(player=kept)
        gone.former_members.update(player=kept)
        notify.merge_players(kept, gone)
        players.record_deletion(gone)
        gone.delete()
        kept.save()
        ledger.replay_from(club, place)
    return kept


def validate_merge(kept: Player, gone: Player) -> None:
    if kept == gone or kept.club_id != gone.club_id:
        raise Invalid("Choose two different players of one club.", "duplicate")
    if kept.bot != gone.bot:
        raise Conflict("A bot can be merged only with a bot of the same level.")
    if kept.anonymous or gone.anonymous:
        raise Conflict("A player who has been made anonymous cannot be merged.")
    if kept.user_id and gone.user_id:
        raise Conflict(f"{kept} and {gone} each have an account. Take one out of the club first, under Members.")
    shared = Result.objects.filter(sides__appearances__player=kept).filter(sides__appearances__player=gone)
    if result := shared.exclude(status=Result.Status.CLEARED).first():
        raise Conflict(f"{kept} and {gone} played at the same table, so they are two people: {result}.")
    entered = dict(Entrant.objects.filter(player=kept).values_list("competition", "entry"))
    for entrant in Entrant.objects.filter(player=gone, competition__in=entered).select_related("competition", "entry"):
        if entrant.entry_id != entered[entrant.competition_id] or entrant.entry.team_id is None:
            raise Conflict(f"{kept} and {gone} have both entered {entrant.competition}. Nobody can be in it twice.")


def likely_duplicates(player: Player) -> list[Player]:
    others = player.club.players.filter(bot=player.bot, anonymous=False).exclude(pk=player.pk)[:_MOST_COMPARED]
    return [other for other in others if any(find_near_duplicates([other.name, player.name], 1))]


def _hand_over(kept: Player, gone: Player) -> None:
    live_play().merge_players(kept, gone)
    # Where both are listed in one place, such as a squad, one listing is enough.
    for model, place in ((Appearance, "side"), (Entrant, "entry"), (Pick, "side"), (Single, "hall")):
        rows = model.objects.filter(player=gone)
        rows.filter(**{f"{place}__in": model.objects.filter(player=kept).values(place)}).delete()
        rows.update(player=kept)
    kept.teams.add(*gone.teams.all())
    gone.departures.update(player=kept)
    gone.captaincies.update(captain=kept)
    for report in Report.objects.filter(match__stage__competition__club=kept.club):
        for game in report.score.get("by_game", ()):
            for line_up in game.get("line_ups", ()):
                line_up[:] = [kept.pk if pk == gone.pk else pk for pk in line_up]
        Report.objects.filter(pk=report.pk).update(score=report.score)
