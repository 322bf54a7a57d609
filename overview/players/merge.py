from tournaments.clubs import erased_details, notify, players
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.job_leases import require_no_running_import
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Player, User
from tournaments.models.clubs import START_RATING
from tournaments.people.details import first_result
from tournaments.people.merging import _hand_over, validate_merge
from tournaments.ratings import ledger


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
