"""One file for all of a season's divisions: its rows are shared out by their `division` column."""

import re
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import OuterRef, Subquery

from tournaments.clubs.names import name_key
from tournaments.models import Competition, Entry, Match, Season, Side
from tournaments.spreadsheets.fixture_plan import FixturePlan, plan_fixtures
from tournaments.spreadsheets.reading.meetings import ParsedMatch
from tournaments.spreadsheets.reading.report import ImportReport, quote


def plan_season(
    season: Season, meetings: Sequence[ParsedMatch], report: ImportReport
) -> dict[Competition, FixturePlan]:
    divisions, shares = season.divisions, defaultdict(list)
    # "2" and "Div 2" mean a division that has that number in its name, wherever it stands.
    numbered = [(number, each) for each in divisions for number in re.findall(r"\d+$", each.division)]
    by_name = {f"{word}{number}": each for number, each in numbered for word in ("", "div", "div.", "division")}
    by_name |= {"": divisions[0]} if len(divisions) == 1 else {}
    by_name |= {name_key(each.division): each for each in season.competitions.all()}
    for meeting in meetings:
        line = meeting.line
        if division := by_name.get(name_key(line["division"])):
            shares[division].append(meeting)
        else:
            what = f"the season has no {quote(line['division'])}" if line["division"] else "say which division"
            line.fault(
                "division" if line.has("division") else "side_a",
                f"{what}. It has {', '.join(each.division for each in divisions)}.",
            )
    plans = {}
    for division, share in shares.items():
        counted = len(report.additions)
        plans[division] = plan_fixtures(division, share, report)
        report.additions[counted:] = [f"{each} in {division.division}" for each in report.additions[counted:]]
    return plans


def fill_in_venues(division: Competition) -> None:
    """An entry with no venue takes that of its first home match, and a match with none takes its home side's."""
    hosted = Match.objects.filter(sides__entry=OuterRef("pk"), sides__position=0).exclude(venue=None)
    division.entries.filter(venue=None).update(venue=Subquery(hosted.values("venue")[:1]))
    home = Entry.objects.filter(sides__in=Side.objects.filter(match=OuterRef(OuterRef("pk")), position=0))
    unplaced = Match.objects.filter(stage__competition=division, stage__number=1, online=False, venue=None)
    unplaced.exclude(outcome=Match.Outcome.BYE).update(venue=Subquery(home.values("venue")[:1]))
