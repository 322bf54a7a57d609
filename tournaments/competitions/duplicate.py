"""The settings that a duplicate may have. Its deals and tables belong to live play, behind `LivePlay`."""

from dataclasses import asdict, replace
from datetime import UTC, datetime

from django.utils import timezone

from core.errors import Conflict, Invalid
from tournaments.clubs.time_zones import make_aware
from tournaments.models import Competition
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme

USUAL_DEALS = 8
#: With only two entries, nobody would hold the same cards as anyone else.
FEWEST_TO_MEET = 3


def fit_settings(competition: Competition) -> None:
    """Make a duplicate online and unrated, and refuse settings that it has no use for. Nothing is saved."""
    if competition.match_rule != MatchRule():
        raise Invalid("A duplicate has deals, and no matches.", competition.match_kind.replace("-", "_"))
    if Scheme.from_dict(competition.scheme_values) != Scheme():
        raise Invalid("A duplicate is ranked by matchpoints.", "rank_by")
    options = competition.options
    chosen = replace(options, deals=options.deals or USUAL_DEALS, against=options.against or "bots")
    competition.option_values, competition.online, competition.rated = asdict(chosen), True, False


def set_closing_time(competition: Competition, moment: datetime | None) -> None:
    """Validate and set the time at which play closes, without saving. A time with no zone is in the club's zone."""
    moment = make_aware(competition.time_zone, moment, "closes_at")
    if moment and not competition.is_against_bots:
        raise Invalid("Only a duplicate against bots has a closing time for play.", "closes_at")
    if moment != competition.closes_at:
        if moment and moment <= timezone.now():
            raise Invalid("Give a time that is still to come.", "closes_at")
        competition.closes_at = moment and moment.astimezone(UTC)


def check_can_start(competition: Competition) -> None:
    if competition.closes_at and competition.closes_at <= timezone.now():
        raise Conflict("The closing time has passed. Give a later one, under Settings.")
    # With a closing time, people can enter after the start.
    least = 0 if competition.closes_at else 2 if competition.is_against_bots else FEWEST_TO_MEET
    if (entries := competition.entries.filter(waiting=False).count()) < least:
        raise Conflict(f"This duplicate needs at least {least} entries, and there are {entries}.")
    if not competition.entry_kind:
        raise Conflict("Add an entry first, to settle whether this is for players or for pairs.")
