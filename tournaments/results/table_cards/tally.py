"""Adds up the cards of a match's tables, in the order in which their games finished."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import F, Prefetch

from core.errors import Invalid
from tournaments.competitions.entries.team_line_ups import side_size
from tournaments.models import Call, CardLine, CardPlayer, Competition, Match
from tournaments.pairing.match_rules import MAX_LENGTH, leader
from tournaments.results.match_score import Score, format_score


class TableCard(NamedTuple):
    #: The table's number in its match, from 1.
    number: int
    #: The table's number in the hall, or else its number in the match.
    label: str
    lines: list[CardLine]
    #: These totals leave out the lines that do not count.
    games: list[int]
    hang_jacks: list[int]

    def __str__(self) -> str:
        return f"Table {self.label}"


def is_for_teams(competition: Competition) -> bool:
    return competition.entry_kind == Competition.EntryKind.TEAM


def has_table_cards(competition: Competition) -> bool:
    return is_for_teams(competition) and competition.options.tables > 1 and not competition.match_rule.is_hands


class MatchCards:
    """The cards of all the tables of one match."""

    def __init__(self, match: Match, lines: Sequence[CardLine]) -> None:
        self.match, self.competition, self.lines = match, match.stage.competition, list(lines)
        self.sides, self.rule = list(match.sides.all()), self.competition.match_rule
        self.may_draw = not match.stage.is_knockout
        #: The lines that count. A held line does not, nor does one that finished after the match was decided.
        self.counted: list[CardLine] = []
        self.games = [0] * len(self.sides)
        for line in self.lines:
            # Totals from paper do not say when their games finished, so they always count.
            if not line.held and (line.is_total or not self.is_decided):
                self.counted.append(line)
                self.games = [sum(pair) for pair in zip(self.games, line.games, strict=True)]
        self.hang_jacks = self._add_up(line.hang_jacks for line in self.counted)

    @property
    def is_decided(self) -> bool:
        """Whether the games end the match. A timed match goes on until its score is submitted."""
        return self.rule.kind != "timed" and self.rule.is_over(self.games, self.may_draw)

    @property
    def is_complete(self) -> bool:
        """Whether the cards' score can be submitted."""
        return self.is_decided or (self.rule.kind == "timed" and any(self.games))

    @property
    def scores(self) -> list[int]:
        """The figures that a board or a big screen shows beside the sides."""
        return self.games

    @property
    def points(self) -> list[int] | None:
        """Each side's points in all the games, or None unless every game has them."""
        rows = [line.points for line in self.counted if any(line.games)]
        return self._add_up(rows) if rows and all(rows) else None

    @property
    def score(self) -> Score:
        hang_jacks = self.hang_jacks if self.competition.counts_hang_jacks else None
        return Score(games=self.games, points=self.points, hang_jacks=hang_jacks)

    @property
    def headline(self) -> str:
        """The score as text such as "Raiders won 17–12", with the leader's figure first."""
        figures, ahead = format_score(sorted(self.games, reverse=True)), leader(self.games)
        if ahead is None:
            return f"{'Drawn' if self.is_decided else 'Level'} at {figures}"
        return f"{self.sides[ahead]} {'won' if self.is_decided else 'lead'} {figures}"

    @property
    def held(self) -> list[CardLine]:
        return [line for line in self.lines if line.held]

    @property
    def surplus(self) -> list[CardLine]:
        """The lines that do not count because the match was already decided when they finished."""
        counted = set(self.counted)
        return [line for line in self.lines if not line.held and line not in counted]

    @property
    def games_missing_a_player(self) -> int:
        """How many games that count name some of their players, but not all. Such a game cannot be rated."""
        everyone = side_size(self.competition) * len(self.sides)
        return sum(sum(line.games) for line in self.counted if 0 < sum(map(len, line.line_up_ids)) < everyone)

    @property
    def is_stopped(self) -> bool:
        """Whether the match ended without being played out, as by a withdrawal."""
        return self.match.state in Match.OVER and self.match.outcome != Match.Outcome.PLAYED

    @property
    def are_in_result(self) -> bool:
        """Whether the match has a result, of which the cards' games are a part."""
        return self.match.outcome == Match.Outcome.PLAYED and self.fit_within(self.match.games or ())

    @cached_property
    def call(self) -> Call | None:
        """The match's latest call to a block of a hall's tables."""
        return next((call for call in self.match.calls.all()[::-1] if call.attempt == self.match.attempt), None)

    @cached_property
    def tables(self) -> list[TableCard]:
        count = max([self.competition.options.tables, *(line.table for line in self.lines)])
        return [self._card(number, count) for number in range(1, count + 1)]

    def fit_within(self, games: Sequence[int]) -> bool:
        """Return whether the cards have games, and give no side more than it has in `games`."""
        return any(self.games) and all(ours <= theirs for ours, theirs in zip(self.games, games, strict=True))

    def exceed(self, games: Sequence[int]) -> bool:
        return any(self.games) and not self.fit_within(games)

    def content(self, ignoring_players_of: int | None = None) -> list[object]:
        """Return a value that changes with any line that counts. One side's players can be left out, by position."""
        positions = [at for at in range(len(self.sides)) if at != ignoring_players_of]
        return [
            (line.pk, line.games, line.hang_jacks, line.points, [line.line_up_ids[at] for at in positions])
            for line in self.counted
        ]

    def check_possible(self) -> None:
        """Refuse cards that add up to a score which the match could never reach."""
        too_many = self.rule.kind == "games" and sum(self.games) > self.rule.length
        if self.is_decided or too_many or max(self.games) > MAX_LENGTH:
            try:
                self.rule.check_final(self.games, len(self.sides), self.may_draw)
            except Invalid as refusal:
                total = format_score(self.games)
                raise Invalid(f"The tables’ cards would add up to {total}. {refusal.message}", "games") from refusal

    def _card(self, number: int, count: int) -> TableCard:
        label, counted = str(number), [line for line in self.counted if line.table == number]
        if self.call:
            in_hall = self.call.block.table_for(number)
            label = str(in_hall) if self.call.size >= count else f"{in_hall}, card {number}"
        games, hang_jacks = (self._add_up(getattr(line, name) for line in counted) for name in ("games", "hang_jacks"))
        return TableCard(number, label, [line for line in self.lines if line.table == number], games, hang_jacks)

    def _add_up(self, rows: Iterable[Sequence[int]]) -> list[int]:
        return [sum(column) for column in zip([0] * len(self.sides), *rows, strict=True)]


def load_cards(match: Match) -> MatchCards:
    """Return a match's cards. They have no lines if no table has kept one."""
    return load_kept_cards([match]).get(match.pk) or MatchCards(match, [])


def load_kept_cards(matches: Iterable[Match]) -> dict[int, MatchCards]:
    """Return, by match id, the cards of each of these matches that has any. An online match has none."""
    by_id = {match.pk: match for match in matches if is_for_teams(match.stage.competition) and not match.online}
    players = Prefetch("players", CardPlayer.objects.select_related("player").order_by("player__sort_key"))
    lines = defaultdict(list)
    for line in CardLine.objects.filter(match__in=by_id, attempt=F("match__attempt")).prefetch_related(players):
        lines[line.match_id].append(line)
    return {pk: MatchCards(by_id[pk], own) for pk, own in lines.items()}
