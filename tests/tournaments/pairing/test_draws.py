"""Brackets, round robins, Swiss pairing, table rounds and match rules, without a database."""

import random
from collections import Counter
from itertools import combinations

import networkx
import pytest

from core.errors import Invalid
from tournaments.pairing import brackets, swiss, table_rounds
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.round_robin import round_robin
from tournaments.pairing.seeding import bracket_order, bracket_size, seed_qualifiers, snake
from tournaments.pairing.swiss import Contender


@pytest.mark.parametrize("entries", [*range(2, 20), 63, 64])
def test_a_round_robin_has_everyone_meet_once_with_homes_shared(entries):
    games = [(match.round, *(slot.number for slot in match.slots)) for match in round_robin(entries)]
    assert sorted(tuple(sorted(game[1:])) for game in games) == list(combinations(range(1, entries + 1), 2))
    assert max(Counter((number, seed) for number, *seeds in games for seed in seeds).values()) == 1
    homes = [sum(home == seed for _, home, _ in games) for seed in range(1, entries + 1)]
    assert max(homes) - min(homes) <= 1
    assert len({tuple(slot.number for slot in match.slots) for match in round_robin(entries, legs=2)}) == 2 * len(games)


@pytest.mark.parametrize("entries", [2, 3, 5, 8, 16, 33, 1024])
def test_every_loser_in_the_winners_bracket_drops_exactly_once(entries):
    plan = brackets.double_knockout(entries)
    used = Counter(slot[:2] for match in plan[:-1] for slot in match.slots if slot.source != "seed")
    expected = [("winner", index) for index in range(len(plan) - 2)]
    expected += [("loser", index) for index, match in enumerate(plan) if match.bracket == "main"]
    assert (used, len(plan)) == (Counter(expected), 2 * bracket_size(entries) - 1)


def test_groups_are_dealt_to_and_fro():
    assert snake(range(1, 9), 3) == [[1, 6, 7], [2, 5, 8], [3, 4]]


@pytest.mark.parametrize(("groups", "each"), [(2, 2), (3, 2), (4, 2), (5, 2), (6, 2), (8, 2), (2, 4), (4, 4), (4, 3)])
def test_group_mates_meet_as_late_as_they_can(groups, each):
    order = seed_qualifiers([(group, place) for group in range(groups) for place in range(1, each + 1)])
    assert [place for _, place in order] == sorted(place for _, place in order)
    size = bracket_size(len(order))
    parts = bracket_size(each)
    part = {
        order[seed - 1]: line * parts // size for line, seed in enumerate(bracket_order(size)) if seed <= len(order)
    }
    assert len({(group, where) for (group, _), where in part.items()}) == len(order)


def field_after(meetings, scores):
    met = {name: [b if a == name else a for a, b in meetings if name in (a, b)] for name in scores}
    return sorted((Contender(name, score, met[name]) for name, score in scores.items()), key=lambda each: -each.score)


class TestSwiss:
    def test_the_top_half_meets_the_bottom_half_first(self):
        assert swiss.pair([Contender(seed) for seed in range(1, 8)]) == ([(1, 4), (2, 5), (3, 6)], 7, 0)
        assert swiss.pair([Contender(seed) for seed in range(100)]).pairs == [(top, top + 50) for top in range(50)]

    @pytest.mark.parametrize("scores", [(4, 2, 2, 0), (4, 4, 0, 0), (0, 0, 0, 0)])
    def test_four_have_only_one_way_left(self, scores):
        pairing = swiss.pair(field_after(["AB", "CD", "AC", "BD"], dict(zip("ABCD", scores, strict=True))))
        assert sorted("".join(sorted(pair)) for pair in pairing.pairs) == ["AD", "BC"]

    def test_a_dead_end_is_one_rematch_and_no_byes(self):
        pairing = swiss.pair(field_after([(a, b) for a in "123" for b in "456"], dict.fromkeys("123456", 3)))
        assert (len(pairing.pairs), pairing.bye, pairing.rematches) == (3, None, 1)

    def test_the_bye_goes_to_the_lowest_that_has_had_none_and_leaves_a_pairing(self):
        a, b, c = field_after([], {"A": 2, "B": 1, "C": 0})
        assert swiss.pair([a, b, c._replace(byes=1)]).bye == "B"
        assert swiss.pair(field_after(["AB"], {"A": 2, "B": 1, "C": 0})).bye == "B"

    @pytest.mark.parametrize(("entries", "rounds"), [(6, 5), (10, 9), (16, 12), (24, 8), (72, 7)])
    def test_each_round_is_as_good_as_networkx_can_do(self, entries, rounds):
        chance, meetings, scores = random.Random(entries), [], dict.fromkeys(range(entries), 0)
        for _ in range(rounds):
            field = field_after(meetings, scores)
            graph = networkx.Graph()
            for a, b in combinations(field, 2):
                gap = abs(a.score - b.score)
                graph.add_edge(a.id, b.id, weight=10**9 * a.met.count(b.id) + 10**5 * gap + gap**2)
            pairs = swiss.pair(field).pairs
            assert sorted(entry for pair in pairs for entry in pair) == list(range(entries))
            ours, best = (
                sum(graph.edges[pair]["weight"] for pair in each)
                for each in (pairs, networkx.min_weight_matching(graph))
            )
            assert ours == best
            meetings += pairs
            for home, away in pairs:
                won = chance.choice([0, 0, 0, 1, 2, 2, 2])
                scores[home] += won
                scores[away] += 2 - won

    def test_a_large_group_is_not_thinned_of_the_only_opponents_left(self):
        """The leader has met everyone whom thinning keeps, so the whole graph must be used."""
        kept = [*range(13, 21), *range(33, 42)]
        pairing = swiss.pair(field_after([(0, other) for other in kept], {0: 2} | dict.fromkeys(range(1, 42), 0)))
        assert pairing.rematches == 0


@pytest.mark.parametrize(
    ("shape", "players", "rounds"),
    [(table_rounds.DRIVE, 8, 5), (table_rounds.DRIVE, 18, 9), (table_rounds.THREE_HANDED, 17, 4)],
)
def test_table_rounds_avoid_repeats_and_share_the_rests(shape, players, rounds):
    chance, earlier = random.Random(players), []
    for _ in range(rounds):
        tables = table_rounds.seat_round(range(players), earlier, shape, chance)
        assert sorted(player for table in tables for side in table for player in side) == list(range(players))
        earlier += tables
    played = [table for table in earlier if len(table) > 1]
    together = (
        [side for table in played for side in table] if shape.side_size > 1 else [[p for (p,) in t] for t in played]
    )
    assert max(Counter(pair for group in together for pair in combinations(sorted(group), 2)).values()) == 1
    rests = Counter(table[0][0] for table in earlier if len(table) == 1)
    assert (rests.total(), max(rests.values(), default=1)) == (rounds * (players % shape.seats), 1)


@pytest.mark.parametrize(
    ("kind", "length", "may_draw", "possible", "impossible"),
    [
        ("best-of", 3, True, [[2, 0], [1, 2]], [[1, 0], [3, 0], [2, 2]]),
        ("race-to", 17, True, [[17, 16]], [[18, 3], [16, 15], [17, 17]]),
        ("games", 4, True, [[2, 2], [0, 4]], [[2, 1], [3, 2]]),
        ("games", 4, False, [[3, 1], [3, 2]], [[2, 2], [4, 1]]),
        ("timed", 1, True, [[9, 9], [14, 2]], [[3], [400, 3]]),
        ("timed", 1, False, [[9, 8]], [[9, 9]]),
    ],
)
def test_which_final_scores_are_possible(kind, length, may_draw, possible, impossible):
    rule = MatchRule(kind, length)
    for games in possible:
        rule.check_final(games, may_draw=may_draw)
        assert rule.is_over(games, may_draw)
    for games in impossible:
        with pytest.raises(Invalid):
            rule.check_final(games, may_draw=may_draw)
