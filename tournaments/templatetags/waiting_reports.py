"""Shows the reports that wait on a match, on a page that asks whether to stop it."""

from typing import Any

from django import template

from tournaments.models import Match
from tournaments.results.match_score import parse_report

register = template.Library()


@register.inclusion_tag("tournaments/results/discarded_reports.html")
def discarded_reports(match: Match) -> dict[str, Any]:
    lines = []
    for report in match.reports.select_related("reported_by").order_by("position"):
        score, side = parse_report(report), match.sides.all()[report.position]
        lines.append((score.verdict(match), score.in_words(match, winner_first=True), side, report.reported_by))
    return {"match": match, "lines": lines}
