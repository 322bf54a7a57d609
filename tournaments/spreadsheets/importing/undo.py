"""Undoes an import: first hides its effects under the club's lock, and then deletes its players in batches."""

from collections.abc import Iterator

from django.db.models import RestrictedError

from tournaments.clubs.job_leases import Lease
from tournaments.clubs.players import delete_if_unused
from tournaments.models import Appearance, Entrant, Import, Player, Result, User
from tournaments.models.bulk import in_batches, update_rows
from tournaments.ratings import ledger
from tournaments.spreadsheets.importing.fixtures.undo import undo_fixtures
from tournaments.spreadsheets.importing.results import corrections
from tournaments.spreadsheets.importing.staging import DELETE_BATCH, update_players


def undo_import(actor: User, job: Import) -> None:
    """Hide the import's results, and restore each value that it changed unless that value has changed again."""
    club = job.club
    positions = [ledger.earliest_position(job.results.all())]
    job.results.update(status=Result.Status.STAGED)
    for competition in club.competitions.filter(pk__in=job.changes["competitions"]):
        undo_fixtures(actor, job, competition)
    positions.append(corrections.undo_changes(actor, job))
    changed, restored = job.changes["players"], {}
    for player in club.players.values("pk", "email", "phone", "number", "start_rating") if changed else ():
        fields, values = changed.get(str(player["pk"]), {}), dict(player)
        restored[player["pk"]] = {name: old for name, (old, new) in fields.items() if values[name] == new}
    positions.append(update_players(restored))
    ledger.replay_from(club, min(filter(None, positions), default=None))


def delete_unused_players(job: Import, lease: Lease) -> None:
    """Delete the players that an import created, except those who are now in use.

    A player is in use if they have an account, a result, an entry or a team, or if another import names them. A player
    that another import needs is transferred to that import, so that undoing both leaves nothing behind.
    """
    created, heirs = Player.objects.filter(imported_by=job), dict(_named_by_other_imports(job))
    for batch in in_batches(list(created.values_list("pk", flat=True)), DELETE_BATCH):
        with lease.batch():
            played = Appearance.objects.filter(player__in=batch, side__result__imported_by__state=Import.State.DONE)
            by_results = dict(played.values_list("player", "side__result__imported_by").distinct())
            handed_over = [(heir, pk) for pk in batch if (heir := heirs.get(pk) or by_results.get(pk))]
            update_rows(Player, ["imported_by"], handed_over)
            unused = created.filter(pk__in=batch, user=None, appearances=None, entries=None, teams=None)
            try:
                unused.delete()
            except RestrictedError:
                for player in unused:
                    delete_if_unused(player)


def _named_by_other_imports(job: Import) -> Iterator[tuple[int, int]]:
    """Yield (player id, import id) for each player that a saved import lists, enters or puts in a changed result."""
    others = job.club.imports.filter(state__in=[Import.State.RATING, Import.State.DONE])
    for pk, changes in others.values_list("pk", "changes"):
        entries = [entry for event in changes["competitions"].values() for entry in event["entries"]]
        entered = Entrant.objects.filter(entry__in=entries).values_list("player", flat=True)
        listed = [*map(int, changes["players"]), *changes.get("listed", ())]
        yield from ((player, pk) for player in (*listed, *entered, *corrections.changed_player_ids(changes)))
