"""A template tag that lists the reports which would be discarded if a match were stopped."""

from typing import Any

from django import template

from tournaments.models import Match
from tournaments.results.match_score import parse_report

register = template.Library()


@register.inclusion_tag("tournaments/results/discarded_reports.html")
def discarded_reports(match: Match) -> dict[str, Any]:
    reports = match.reports.select_related("reported_by").order_by("position")
    lines = [(parse_report(row).headline(match), match.sides.all()[row.position], row.reported_by) for row in reports]
    return {"match": match, "lines": lines}
