"""The fingerprint of a match or a friendly, by which a stale page is refused. `core/stale_pages.py` has the
mechanism."""

from collections.abc import Collection

from core import stale_pages
from tournaments.models import Match, Result, ResultSide


def match_fingerprint(match: Match) -> str:
    """Return a text that changes with who is in the match, its attempt, its result, or any side's report.

    It has a part for each of those, so that a check can allow for changes that do not matter to it. It makes no query
    for a match from `with_sides()` that has no score or report.
    """
    sides = match.sides.all()
    rows = ResultSide.objects.filter(result__in=match.results.counted()) if match.games else ResultSide.objects.none()
    reported = match.state in (Match.State.REPORTED, Match.State.DISPUTED)
    reports = {report.position: report.score for report in match.reports.all()} if reported else {}
    parts = [
        (match.attempt, [(side.entry_id, side.partner_id) for side in sides]),
        # Storing a result again gives its sides new ids.
        (match.outcome, [(side.absence, side.absentees) for side in sides], list(rows.values_list("pk", flat=True))),
        *(reports.get(side.position) for side in sides),
    ]
    return ".".join(stale_pages.fingerprint(part) for part in parts)


def has_same_sides(seen: str | None, match: Match) -> bool:
    """Return whether a page showed this attempt at the match, between the entries that are in it now."""
    return seen is None or seen.partition(".")[0] == match_fingerprint(match).partition(".")[0]


def require_match_unchanged(seen: str | None, match: Match, *, despite_reports: Collection[int] = ()) -> None:
    """Refuse a page that showed the match otherwise. The reports of the sides at these positions may have changed."""

    def checked(text: str) -> str:
        return ".".join(part for position, part in enumerate(text.split("."), -2) if position not in despite_reports)

    if seen is not None:
        stale_pages.require_unchanged(checked(seen), checked(match_fingerprint(match)), "This match")


def result_fingerprint(result: Result) -> str:
    """Return a text that changes with a friendly's players, score, date or status."""
    sides = [(side.games, side.points) for side in result.sides.all()]
    return stale_pages.fingerprint(result.status, result.played_at.timestamp(), result.line_ups, sides)
