"""Erases a player's name and details from a club. `overview.players.privacy` also erases them from live games."""

from collections.abc import Collection

from tournaments.clubs import notify, private_links, roles
from tournaments.clubs.erased_details import record_erased_details
from tournaments.clubs.job_leases import require_no_running_import
from tournaments.competitions.entries import entry_requests, teams
from tournaments.idempotency.cleanup import erase_from_stored_responses
from tournaments.models import Import, Player, Report, SquadRequest, User
from tournaments.models.accounts import Revocation
from tournaments.models.clubs import Mention
from tournaments.models.collation import fold, search
from tournaments.money.payments import erase_notes

#: This replaces the erased player's name in log entries that may have been about a namesake.
_UNCERTAIN_NAME = "(name erased)"


def revoke_access(player: Player) -> list[User]:
    """End a player's membership and private link, and return the former accounts that played as this player.

    An account that has since rejoined the club as another player is left out. The caller holds the club's lock.
    """
    club = player.club
    require_no_running_import(club)
    if membership := club.memberships.filter(user=player.user).first():
        roles.require_another_owner(membership)
        roles.end_membership(membership, barred=False)
    private_links.replace_links(Player.objects.filter(pk=player.pk))
    player.refresh_from_db()
    return list(User.objects.filter(former_members__player=player).exclude(memberships__club=club).distinct())


def erase_details(player: Player, former_accounts: Collection[User]) -> None:
    """Rename a player to "Former player N" and erase their details everywhere. Call `revoke_access` first."""
    logged_names = player.log_mentions.filter(user=None).values_list("name", flat=True)
    spellings = {player.name, *player.former_names, *logged_names}
    record_erased_details(player, names=spellings, number=player.number, email=player.email)
    _unlink_accounts(player, former_accounts)
    player.name, player.former_names, player.email, player.number = f"Former player {player.pk}", [], "", ""
    player.phone = ""
    player.user, player.anonymous, player.link_version = None, True, player.link_version + 1
    player.save()
    _erase_names(player, spellings)
    Revocation.record(Revocation.Kind.ERASURE, player.pk)


def _unlink_accounts(player: Player, accounts: Collection[User]) -> None:
    """Remove these accounts from the club's log, imports, results and reports. The log names the player instead."""
    club = player.club
    Mention.objects.filter(entry__club=club, user__in=accounts).update(user=None, player=player)
    club.audit_entries.filter(actor__in=accounts).update(actor=None, anonymous_actor=player)
    club.imports.filter(made_by__in=accounts).update(made_by=None)
    club.results.filter(entered_by__in=accounts).update(entered_by=None)
    Report.objects.filter(match__stage__competition__club=club, reported_by__in=accounts).update(reported_by=None)
    player.former_members.update(player=None)
    roles.delete_join_requests(club.join_requests.filter(user__in=accounts))


def _erase_names(player: Player, spellings: Collection[str]) -> None:
    """Remove each spelling of the name from the log, entries' titles, notices, imports and stored responses."""
    player.log_mentions.update(name=player.name, user=None)
    # Also erase the name from mentions that link to nobody. Such a mention is of a player who was removed, or is in an
    # old log entry that could mean either of two players with the same name.
    folded = set(map(fold, spellings))
    unowned = Mention.objects.filter(entry__club=player.club, player=None, user=None)
    names = [name for name in unowned.order_by().values_list("name", flat=True).distinct() if fold(name) in folded]
    unowned.filter(name__in=names).update(name=_UNCERTAIN_NAME)

    titles = list(player.entries.filter(team=None).exclude(title="").values_list("title", flat=True))
    titles_with_name = {title for name in spellings for title in search(titles, name)}
    player.entries.filter(team=None, title__in=titles_with_name).update(title="")
    notify.erase_player(player)
    erase_notes(player, spellings)
    _erase_from_squad_requests(player, folded)
    entry_requests.drop_requests_naming(player.club, spellings)
    erase_from_imports(player)
    for text in {*spellings, *titles_with_name}:
        erase_from_stored_responses(text)


def _erase_from_squad_requests(player: Player, folded_names: Collection[str]) -> None:
    """Delete the player's registrations, and the answers to any that a captain made by typing the name."""
    requests = SquadRequest.objects.filter(team__club=player.club)
    teams.delete_squad_requests(each for each in requests if each.player == player or fold(each.name) in folded_names)
    for notice in player.club.notices.filter(key__startswith=SquadRequest.ANSWER_KEY, players=None):
        if any(name in fold(notice.text) for name in folded_names):
            notice.delete()


def erase_from_imports(player: Player) -> None:
    """Erase what the club's imports hold about a player. The caller holds the club's lock.

    A file may spell a name in any way, so every waiting preview, left-out row and stored export is dropped.
    """
    imports = player.club.imports
    player.club.exports.all().delete()
    # A stored API response about an import may name the player in any spelling, so erase them all. They are found by
    # searching for "passed_over_count", a JSON key that no other kind of response has.
    erase_from_stored_responses("passed_over_count")
    for job in imports.filter(report__bad_row_count__gt=0).only("report"):
        imports.filter(pk=job.pk).update(report=job.report | {"bad_rows": []})
    imports.filter(state__in=[Import.State.READING, Import.State.PREVIEW]).delete()
    # The changes to a record that was merged into this player are stored under an id that no longer exists.
    others = set(map(str, player.club.players.exclude(pk=player.pk).values_list("pk", flat=True)))
    for job in imports.filter(changes__has_key="players").only("changes"):
        if (changed := job.changes["players"]).keys() - others:
            job.changes["players"] = {pk: fields for pk, fields in changed.items() if pk in others}
            job.save(update_fields=["changes"])
