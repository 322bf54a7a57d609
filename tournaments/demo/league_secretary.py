"""Gives the sample league a fee and prizes, and leaves its secretary some results to chase."""

from collections.abc import Sequence

from django.utils import timezone

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.leagues import seasons
from tournaments.leagues.late_results import chasing
from tournaments.leagues.scheduling.representatives import list_representatives
from tournaments.models import Match, Season, User
from tournaments.money import payments, terms
from tournaments.money.balances import list_balances
from tournaments.money.currencies import find_currency
from tournaments.money.prize_table import Award, Portion, PrizeTable
from tournaments.results.match_score import Score
from tournaments.results.reports import report_score

_FEE = 12_000
_PRIZES = {
    Award(place=1, level=1): Portion(4500, is_percentage=True),
    Award(place=2, level=1): Portion(2000, is_percentage=True),
    Award(place=1, level=2): Portion(2500, is_percentage=True),
    Award(place=2, level=2): Portion(1000, is_percentage=True),
    Award("player_games", level=1): Portion(5000),
}


def matches_to_leave(season: Season) -> list[Match]:
    """Return three recent matches to leave without a result. The first is over a week old."""
    past = matches_with_sides().filter(stage__competition__season=season, starts_at__lt=timezone.now())
    return list(past.order_by("-starts_at", "pk")[:3])[::-1]


def leave_results_to_chase(organiser: User, season: Season, matches: Sequence[Match]) -> None:
    """Make one result late, one disputed and one unconfirmed."""
    late, disputed, unconfirmed = matches
    seasons.change_season(organiser, season, {"late_deduction": 1})
    chasing.deduct_now(organiser, late)
    crossed = [Score(games=[3, 1], points=[56, 41]), Score(games=[2, 2], points=[52, 49])]
    for match, scores in ((disputed, crossed), (unconfirmed, [Score(games=[1, 3], points=[44, 58])])):
        for side, score in zip(match.sides.all(), scores, strict=False):
            report_score(list_representatives(side)[0], match, score)


def charge_fees(organiser: User, season: Season, paid: Sequence[int] = ()) -> None:
    """Set a season's fee and prizes. The first teams pay the amounts in `paid`, and the others pay in full."""
    table = PrizeTable(_PRIZES, kept=Portion(1000, is_percentage=True))
    pot = terms.set_terms(organiser, season, terms.Terms(find_currency("TTD"), _FEE, prize_table=table))
    for index, balance in enumerate(list_balances(pot)):
        if amount := paid[index] if index < len(paid) else _FEE:
            payments.record_payment(organiser, pot, balance.key, amount)
