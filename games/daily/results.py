"""Describes how far someone has got with a day's or a week's deals, and writes their line for a chat."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.utils.dateformat import format as format_date

from games.daily.schedules import Schedule
from games.duplicate import secrecy
from games.duplicate.matchpoints import Line
from games.duplicate.standings import Standing
from games.models import DealSet
from games.play.participants import Person


class Attempt(NamedTuple):
    """Someone's go at a set."""

    deal_set: DealSet
    played: int
    total: int

    @property
    def is_finished(self) -> bool:
        return self.played == self.total

    @property
    def can_go_on(self) -> bool:
        return not self.is_finished and self.deal_set.can_be_played


def find_attempt(deal_set: DealSet | None, person: Person) -> Attempt | None:
    if deal_set is None or (contender := secrecy.find_contender(deal_set, person)) is None:
        return None
    scores = list(contender.results.values_list("score", flat=True))
    return Attempt(deal_set, sum(score is not None for score in scores), len(scores))


def write_chat_line(schedule: Schedule, day: date, own: Standing, streak: int) -> str:
    """Return a result as one line, which names no card, call or score."""
    name = f"{schedule.club}, week of" if schedule.club else "All Fours,"
    parts = [f"{name} {format_date(day, 'j M')}: {own.share:.0%} {_draw_marks(own.by_deal.values())}"]
    if own.place is None:
        parts.append("unranked")
    if streak > 1:
        parts.append(f"{streak} {schedule.unit}s in a row")
    return " · ".join(parts)


def _draw_marks(lines: Iterable[Line]) -> str:
    """Return a mark for each deal, best first, so that no mark says anything about a particular deal."""
    margins = sorted((2 * line.matchpoints - line.possible for line in lines), reverse=True)
    return "".join("●" if margin > 0 else "○" if margin < 0 else "◐" for margin in margins)
