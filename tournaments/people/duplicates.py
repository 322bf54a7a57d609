"""Making one player of two records of the same person."""

from core.errors import Conflict, Invalid
from tournaments.live_play import live_play
from tournaments.models import Appearance, Entrant, Pick, Player, Report, Result, Single
from tournaments.names import find_near_duplicates

_MOST_COMPARED = 20_000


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
