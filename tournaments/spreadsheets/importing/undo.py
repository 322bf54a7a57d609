"""Takes an import back: at once under the club's lock, and then in batches for what is slow to delete."""

from collections.abc import Iterator

from django.db.models import RestrictedError

from tournaments.clubs.job_leases import Lease
from tournaments.clubs.players import delete_if_unused
from tournaments.models import Appearance, Entrant, Import, Player, Result, User
from tournaments.models.bulk import in_batches, update_rows
from tournaments.ratings import ledger
from tournaments.spreadsheets.importing.fixtures import undo
from tournaments.spreadsheets.importing.results import corrections
from tournaments.spreadsheets.importing.staging import update_players

_DELETED_AT_A_TIME = 200


def undo_import(actor: User, job: Import) -> None:
    """Hide the import's results, and put back what it changed unless someone has changed that since."""
    club = job.club
    places = [ledger.earliest_position(job.results.all())]
    job.results.update(status=Result.Status.STAGED)
    for competition in club.competitions.filter(pk__in=job.changes["competitions"]):
        undo.undo_fixtures(actor, job, competition)
    places.append(corrections.undo_changes(actor, job))
    changed, restored = job.changes["players"], {}
    for now in club.players.values("pk", "email", "number", "start_rating") if changed else ():
        fields, values = changed.get(str(now["pk"]), {}), dict(now)
        restored[now["pk"]] = {name: had for name, (had, new) in fields.items() if values[name] == new}
    places.append(update_players(restored))
    ledger.replay_from(club, min(filter(None, places), default=None))


def delete_unused_players(job: Import, turn: Lease) -> None:
    """Delete the players whom an import made. Anyone who has since played, entered, joined or been listed stays.

    A player whom another import needs is handed over to it, so that undoing that one too leaves nothing behind.
    """
    made, heirs = Player.objects.filter(imported_by=job), dict(_named_by_other_imports(job))
    for batch in in_batches(list(made.values_list("pk", flat=True)), _DELETED_AT_A_TIME):
        with turn.batch():
            played = Appearance.objects.filter(player__in=batch, side__result__imported_by__state=Import.State.DONE)
            by_results = dict(played.values_list("player", "side__result__imported_by").distinct())
            handed_over = [(heir, pk) for pk in batch if (heir := heirs.get(pk) or by_results.get(pk))]
            update_rows(Player, ["imported_by"], handed_over)
            unused = made.filter(pk__in=batch, user=None, appearances=None, entries=None, teams=None)
            try:
                unused.delete()
            except RestrictedError:
                for player in unused:
                    delete_if_unused(player)


def _named_by_other_imports(job: Import) -> Iterator[tuple[int, int]]:
    """Yield each player whom a standing import lists, enters or puts in a changed result, with that import's id."""
    others = job.club.imports.filter(state__in=[Import.State.RATING, Import.State.DONE])
    for pk, changes in others.values_list("pk", "changes"):
        entries = [entry for each in changes["competitions"].values() for entry in each["entries"]]
        entered = Entrant.objects.filter(entry__in=entries).values_list("player", flat=True)
        named = [
            *map(int, changes["players"]),
            *changes.get("listed", ()),
            *entered,
            *corrections.changed_player_ids(changes),
        ]
        yield from ((player, pk) for player in named)
