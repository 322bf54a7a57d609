"""Fingerprints of matches and friendlies, which `core.stale_pages` compares to refuse an out-of-date page."""

from collections.abc import Collection

from core import stale_pages
from tournaments.models import Match, Result, ResultSide


def match_fingerprint(match: Match) -> str:
    """Return a text that changes with the match's entries, attempt, result or reports.

    The text has dot-separated parts (the entries, the result, then each side's report), so that a check can ignore some
    of them. A match from `matches_with_sides()` with no score or report needs no query.
    """
    sides = match.sides.all()
    rows = ResultSide.objects.filter(result__in=match.results.counted()) if match.games else ResultSide.objects.none()
    reported = match.state in (Match.State.REPORTED, Match.State.DISPUTED)
    reports = {report.position: report.score for report in match.reports.all()} if reported else {}
    parts = [
        (match.attempt, [(side.entry_id, side.partner_id) for side in sides]),
        # The ids in `rows` are enough to detect a correction, because correcting a score replaces its rows.
        (match.outcome, [(side.absence, side.absentees) for side in sides], list(rows.values_list("pk", flat=True))),
        *(reports.get(side.position) for side in sides),
    ]
    return ".".join(stale_pages.fingerprint(part) for part in parts)


def has_same_sides(seen: str | None, match: Match) -> bool:
    """Return whether the fingerprint `seen` has the match's current entries and attempt."""
    return seen is None or seen.partition(".")[0] == match_fingerprint(match).partition(".")[0]


def require_match_unchanged(seen: str | None, match: Match, *, despite_reports: Collection[int] = ()) -> None:
    """Refuse if the match has changed since `seen`, ignoring reports from the side positions in `despite_reports`."""

    def relevant_parts(text: str) -> str:
        return ".".join(part for position, part in enumerate(text.split("."), -2) if position not in despite_reports)

    if seen is not None:
        stale_pages.require_unchanged(relevant_parts(seen), relevant_parts(match_fingerprint(match)), "This match")


def result_fingerprint(result: Result) -> str:
    """Return a text that changes with a friendly's players, score, date or status."""
    sides = [(side.games, side.points) for side in result.sides.all()]
    return stale_pages.fingerprint(result.status, result.played_at.timestamp(), result.line_ups, sides)
