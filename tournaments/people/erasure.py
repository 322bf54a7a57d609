"""Takes one person's name and details out of everything that a club holds."""

from collections.abc import Collection
from copy import copy

from tournaments.clubs import notify
from tournaments.clubs.job_leases import erase_from_imports
from tournaments.idempotency.cleanup import erase_from_answers
from tournaments.live_play import live_play
from tournaments.models import Player, Report, User
from tournaments.models.clubs import Mention
from tournaments.models.collation import fold, search

#: Stands in the log where a name was the erased person's, but the line may have been about a namesake.
_UNCERTAIN = "(name erased)"


def _forget_account(player: Player, account: User) -> None:
    """Credit what an account did in the club to its anonymous player, or to nobody."""
    club, as_it_was = player.club, copy(player)
    as_it_was.user = account
    live_play().forget(as_it_was)
    Mention.objects.filter(entry__club=club, user=account).update(user=None, player=player)
    club.audit_entries.filter(actor=account).update(actor=None, anonymous_actor=player)
    club.imports.filter(made_by=account).update(made_by=None)
    club.results.filter(entered_by=account).update(entered_by=None)
    Report.objects.filter(match__stage__competition__club=club, reported_by=account).update(reported_by=None)


def _forget_names(player: Player, spellings: Collection[str]) -> None:
    player.log_mentions.update(name=player.name, user=None)
    # A mention has no id if its player was removed, or if an old line could have meant either of two namesakes.
    folded = set(map(fold, spellings))
    unowned = Mention.objects.filter(entry__club=player.club, player=None, user=None)
    names = [name for name in unowned.order_by().values_list("name", flat=True).distinct() if fold(name) in folded]
    unowned.filter(name__in=names).update(name=_UNCERTAIN)

    titles = list(player.entries.filter(team=None).exclude(title="").values_list("title", flat=True))
    personal = {title for name in spellings for title in search(titles, name)}
    player.entries.filter(team=None, title__in=personal).update(title="")
    notify.erase_player(player)
    erase_from_imports(player)
    for text in {*spellings, *personal}:
        erase_from_answers(text)
