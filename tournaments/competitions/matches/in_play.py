"""What it means for a match to be in play. Every change that could stop such a match checks here first."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from core.errors import Conflict
from tournaments.models import Call, CardLine, Match, Pad, Side


class InPlay(Conflict):
    """A change would stop matches that are in play. The caller can repeat it with `interrupt=True` to go ahead."""

    is_question = True

    def __init__(self, match_ids: Iterable[int], *, keeps_reports: bool = False) -> None:
        self.affected, self.keeps_reports = sorted(match_ids), keeps_reports
        what = "a match that is" if len(self.affected) == 1 else f"{len(self.affected)} matches that are"
        super().__init__(f"This would stop {what} in play.", "interrupt")
        self.extra = {"affected": self.affected}


def filter_in_play(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Return the unfinished matches that were called to a table, scored as they go, dealt online or reported."""
    return matches.filter(_in_play())


def filter_with_result(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Return the matches that were played or had a no-show. A bye or a withdrawal is not a result."""
    return matches.filter(_with_result())


def filter_begun(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Return the matches that are in play or have a result."""
    return matches.filter(_in_play() | _with_result())


def is_in_play(match: Match) -> bool:
    return filter_in_play(Match.objects.filter(pk=match.pk)).exists()


def require_idle(matches: QuerySet[Match], *, interrupt: bool, keeps_reports: bool = False) -> list[int]:
    """Return the ids of the matches that are in play. Raise `InPlay` if there are any and `interrupt` is not set."""
    playing = list(filter_in_play(matches).values_list("pk", flat=True))
    if playing and not interrupt:
        raise InPlay(playing, keeps_reports=keeps_reports)
    return playing


def _in_play() -> Q:
    this_attempt = {"match": OuterRef("pk"), "attempt": OuterRef("attempt")}
    called = Exists(Call.objects.filter(**this_attempt))
    on_a_pad = Exists(Pad.objects.filter(**this_attempt).exclude(taps=[]))
    on_a_card = Exists(CardLine.objects.filter(**this_attempt))
    return Q(state__in=Match.OPEN) & (~Q(state=Match.State.READY) | Q(called) | Q(on_a_pad) | Q(on_a_card))


def _with_result() -> Q:
    missed = Exists(Side.objects.filter(match=OuterRef("pk"), absence=Side.Absence.NO_SHOW))
    return Q(outcome=Match.Outcome.PLAYED) | Q(missed)
