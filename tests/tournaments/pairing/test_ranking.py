"""Table points and tie-breaks, without a database."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

from tournaments.competitions.api.schemas import PlaceOut
from tournaments.pairing.formats import fill_scheme_defaults
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.ranked_tables import RankedTable
from tournaments.pairing.ranking.records import FinishedMatch, FinishedSide, build_records
from tournaments.pairing.ranking.schemes import READY_MADE, Scheme
from tournaments.pairing.ranking.tie_breaks import CRITERIA

BEST_OF_SEVEN = MatchRule("best-of", 7)


def played(text, **figures):
    """Parse a match such as "A 4-0 B". Any other figures are given as (home, away) pairs."""
    home, score, away = text.split()
    sides = enumerate(zip((home, away), score.split("-"), strict=True))
    shares = [
        FinishedSide((name,), int(won), **{key: pair[at] for key, pair in figures.items()}) for at, (name, won) in sides
    ]
    return FinishedMatch(1, "played", tuple(shares))


def table(entries, meetings, scheme=Scheme(), rule=BEST_OF_SEVEN, format="round-robin", deductions=None):  # noqa: B008
    scheme = fill_scheme_defaults(scheme, format, rule)
    return RankedTable(build_records(entries, meetings, scheme, deductions or {}), scheme.rank_by)


def order(table):
    return [(row.place, row.record.entry, row.split and row.split.criterion) for row in table.ranked()]


def test_a_circle_of_three_is_ranked_the_same_in_any_order():
    for meetings in permutations([played("A 4-0 B"), played("B 4-3 C"), played("C 4-2 A")]):
        for entries in permutations("ABC"):
            assert order(table(entries, meetings)) == [
                (1, "A", None),
                (2, "C", "game_difference"),
                (3, "B", "game_difference"),
            ]


def test_head_to_head_counts_only_those_still_tied():
    meetings = map(played, ["A 4-3 B", "B 4-0 C", "B 4-0 D", "A 4-3 C", "D 4-0 A", "C 4-3 D"])
    ranked = table("DCBA", list(meetings))
    assert order(ranked) == [(1, "A", None), (2, "B", "head_to_head"), (3, "C", "points"), (4, "D", "head_to_head")]
    assert [(term.value, term.match.opponents) for term in ranked.working("A", *ranked.ranked()[1].split)] == [
        (2, ("B",))
    ]


def test_entries_level_on_everything_share_a_place():
    assert [place for place, *_ in order(table("ABCD", [played("A 4-1 B"), played("C 4-1 D")]))] == [1, 1, 3, 3]


def test_buchholz_and_sonneborn_berger_ignore_byes_and_deductions():
    meetings = [
        played("A 2-1 B"),
        played("A 2-2 C"),
        played("B 3-1 C"),
        FinishedMatch(1, "bye", (FinishedSide(("C",)),)),
    ]
    swiss = table("ABC", meetings, format="swiss", deductions={"B": 1})
    assert [swiss.value(name, "points") for name in "ABC"] == [3, 1, 3]
    assert [swiss.value(name, "buchholz") for name in "ABC"] == [5, 6, 5]
    assert [swiss.value(name, "sonneborn_berger") for name in "ABC"] == [3.5, 3, 1.5]


def test_the_yorkshire_bonus_goes_to_the_higher_aggregate_or_is_shared():
    ready = READY_MADE["yorkshire"]
    meetings = [played("A 3-1 B", points=(46, 57)), played("C 2-2 D", points=(50, 50)), played("E 4-0 F")]
    league = table("ABCDEF", meetings, ready.scheme, ready.match_rule)
    assert [league.value(name, "points") for name in "ABCDEF"] == [6, 4, 5, 5, 8, 0]


def test_the_don_league_gives_one_a_game_and_two_for_the_match():
    league = table("AB", [played("A 3-2 B")], READY_MADE["don"].scheme, READY_MADE["don"].match_rule)
    assert [league.value(name, "points") for name in "AB"] == [5, 2]


def test_a_caribbean_bye_is_a_full_win_with_the_teams_own_averages():
    ready, bye = READY_MADE["caribbean"], FinishedMatch(2, "bye", (FinishedSide(("A",)),))
    meetings = [bye, played("A 17-10 B", hang_jacks=(5, 2)), played("C 17-12 A", hang_jacks=(1, 2))]
    assert table("ABC", meetings, ready.scheme, ready.match_rule).records["A"].matches[-1][3:9] == (
        "win",
        2,
        17,
        13,
        3,
        1,
    )


def test_each_unplayed_match_has_its_own_score():
    here, away, gone = FinishedSide(("A",)), FinishedSide(("B",), absent=True), FinishedSide(("C",), absent=True)
    meetings = [
        FinishedMatch(1, "walkover", (here, away)),
        FinishedMatch(2, "double-forfeit", (away, gone)),
        FinishedMatch(3, "bye", (here,)),
    ]
    scheme = replace(
        Scheme(loss=1), walkover_games=(3, 1), double_forfeit_games=(0, 4), bye_games=(2, 2), bye_counts_as="draw"
    )
    records = table("ABC", meetings, scheme).records
    assert [each[3:7] for each in records["A"].matches] == [("win", 2, 3, 1), ("draw", 1, 2, 2)]
    assert [each[3:7] for each in records["B"].matches] == [("loss", 0, 1, 3), ("loss", 0, 0, 4)]


def test_every_criterion_is_in_the_api_and_the_manual():
    manual = (Path(__file__).parents[3] / "docs/competitions.md").read_text(encoding="utf-8")
    assert [name for name in CRITERIA if f"`{name}`" not in manual] == []
    assert [name for name, rule in CRITERIA.items() if not rule.among_tied and name not in PlaceOut.model_fields] == []
