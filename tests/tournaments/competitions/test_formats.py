"""Each format, tested against the faults that organisers have met in other software."""

import csv
from pathlib import Path

import pytest

from core.errors import Conflict, Invalid
from tests.support.cast import (
    describe_match,
    entry_named,
    match_between,
    matches_of,
    places,
    placings_of,
    state_and_champion,
)
from tests.support.concurrency import run_concurrently
from tests.support.rating_changes import rating_changes
from tournaments.competitions.draw import drafts
from tournaments.competitions.draw.next_round import DeadEnd
from tournaments.competitions.entries import registration, withdrawals
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import honours, placings
from tournaments.models import Competition, Match, Side
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme
from tournaments.pairing.ranking.tie_breaks import CRITERIA
from tournaments.results import entry

UNITY = Path(__file__).resolve().parents[4] / "shared" / "data" / "unity-2024.csv"


def lines(competition, **filters):
    return [describe_match(match) for match in matches_of(competition, **filters)]


def everyone(match):
    return [side.entry_id for side in match.sides.all()]


def figures(competition):
    return {
        each.entry.name: [each.table.value(each.entry.id, name) for name in CRITERIA]
        for each in placings_of(competition)
    }


class TestKnockout:
    def test_third_place_and_a_plate_for_first_match_losers(self, cast):
        cup = cast.started(cast.players(12), third_place=True, plate=True)
        cast.favourites_win(cup, round=1, bracket="main")
        cast.beat(cup, "P8", "P1")
        cast.favourites_win(cup)
        in_plate = {str(side) for match in matches_of(cup, bracket="plate") for side in match.sides.all() if side.entry}
        assert in_plate == {"P1", "P9", "P10", "P11", "P12"}
        assert places(cup)[:5] == [(1, "P2"), (2, "P4"), (3, "P3"), (4, "P8"), (5, "P1")]
        assert {title: str(holders[0]) for title, holders, _ in honours.side_honours(Snapshot(cup))}["Plate"] == "P1"

    def test_both_sides_of_a_semi_final_are_absent(self, cast):
        cup = cast.started(cast.players("ABCD"))
        first, second, _ = matches_of(cup)
        cast.enter(first, absent=everyone(first))
        cast.enter(second, [0, 1])
        assert [match.outcome for match in matches_of(cup)] == ["double-forfeit", "played", "walkover"]
        assert (state_and_champion(cup), cast.ratings()) == (("finished", "C"), {"B": 1482.5, "C": 1517.5})

    def test_a_double_forfeit_corrected_to_a_result_equals_a_clean_entry(self, cast):
        def state(cup):
            sides = Side.objects.filter(match__stage__competition=cup)
            fields = ("match__state", "match__outcome", "entry__seed", "vacant", "forfeited", "absence", "games")
            return state_and_champion(cup), list(sides.values_list(*fields))

        field = cast.players("ABCD")
        corrected, clean = cast.started(field), cast.started(field)
        cast.enter(matches_of(corrected)[0], absent=everyone(matches_of(corrected)[0]))
        for cup in (corrected, clean):
            cast.enter(matches_of(cup)[1], [1, 0])
            cast.enter(matches_of(cup)[0], [0, 1])
        assert state(corrected) == state(clean)
        assert lines(corrected, state="ready") == ["D v B"]

    def test_a_late_entry_takes_the_weakest_bye_that_has_not_been_played_on(self, cast):
        *field, late, later, too_late = cast.players(8)
        cup = cast.started(field, plate=True)
        cast.beat(cup, "P2", "P3")
        registration.enter(cast.owner, cup, [late])
        assert lines(cup, state="ready", bracket="main") == ["P1 v P6", "P4 v P5"]
        with pytest.raises(Conflict, match="none left"):
            registration.enter(cast.owner, cup, [later])
        with pytest.raises(Conflict, match="has closed"):
            registration.enter(cast.member, cup, [cast.player_of(cast.member)])
        cast.favourites_win(cup)
        assert (cup.entries.count(), too_late.entries.count(), state_and_champion(cup)) == (6, 0, ("finished", "P1"))
        assert any("P6" in each for each in lines(cup, bracket="plate"))

    def test_a_draw_left_to_stand_gives_way_when_an_earlier_match_is_voided(self, cast):
        cup = cast.started(cast.players("12345678"))
        cast.favourites_win(cup)
        cast.enter(match_between(cup, "1", "4"), [0, 1], later="stand")
        cast.enter(match_between(cup, "4", "5"), [0, 1], later="void")
        assert lines(cup, round__gt=1) == ["1 v 5", "2 v 3", "To be decided v 2"]

    def test_a_draw_left_to_stand_keeps_its_places_and_can_be_made_to_follow(self, cast):
        cup = cast.started(cast.players("ABCD"))
        cast.favourites_win(cup)
        semi = match_between(cup, "A", "D")
        entry.clear_result(cast.owner, semi, later="stand")
        assert places(cup)[:2] == [(1, "A"), (2, "B")]
        cast.enter(semi, [0, 1])
        assert lines(cup)[-1] == "A v B"
        cast.browser(cast.organiser).post(f"/matches/{semi.pk}/redraw/")
        assert lines(cup, state="ready") == ["D v B"]

    def test_a_late_entry_is_not_drawn_against_one_that_has_withdrawn(self, cast):
        *field, late = cast.players("ABCD")
        cup = cast.started(field)
        withdrawals.withdraw(cast.owner, entry_named(cup, "A"))
        with pytest.raises(Conflict, match="none left"):
            registration.enter(cast.owner, cup, [late])

    def test_ending_early_crowns_nobody_and_can_be_undone(self, cast):
        cup = cast.started(cast.players("ABCD"))
        cast.beat(cup, "A", "D")
        organiser_changes.end_stage(cast.owner, cup)
        assert (state_and_champion(cup), [match.state for match in matches_of(cup)]) == (
            ("finished", None),
            ["done", "void", "void"],
        )
        assert places(cup) == [(1, "A"), (1, "B"), (1, "C"), (4, "D")]
        organiser_changes.reopen_stage(cast.owner, cup)
        assert (state_and_champion(cup), lines(cup)) == (("running", None), ["A v D", "B v C", "A v To be decided"])


class TestDoubleKnockout:
    def test_of_three_the_third_seed_passes_its_bye(self, cast):
        cup = cast.started(cast.players("123"), format="double-knockout")
        cast.beat(cup, "2", "3")
        assert lines(cup, bracket="losers") == ["Bye v 3", "To be decided v 3"]
        cast.beat(cup, "1", "2")
        assert lines(cup, state="ready") == ["2 v 3"]

    def test_a_second_final_only_if_the_unbeaten_finalist_loses(self, cast):
        cup = cast.started(cast.players("12"), format="double-knockout")
        cast.favourites_win(cup)
        assert ([match.state for match in matches_of(cup)], state_and_champion(cup)) == (
            ["done", "done", "void"],
            ("finished", "1"),
        )
        cast.enter(matches_of(cup)[1], [0, 1])
        assert (lines(cup, state="ready"), state_and_champion(cup)) == (["1 v 2"], ("running", None))
        cast.beat(cup, "2", "1")
        assert (places(cup), state_and_champion(cup)) == ([(1, "2"), (2, "1")], ("finished", "2"))

    def test_of_eight_drop_ins_are_crossed_and_places_shared(self, cast):
        cup = cast.started(cast.players("12345678"), format="double-knockout")
        cast.favourites_win(cup)
        assert sorted(lines(cup, bracket="losers", round=2)) == ["3 v 5", "4 v 6"]
        assert [place for place, _ in places(cup)] == [1, 2, 3, 4, 5, 5, 7, 7]

    def test_one_withdrawal_settles_all_an_entrys_matches(self, cast):
        cup = cast.started(cast.players("1234"), format="double-knockout")
        withdrawals.withdraw(cast.owner, entry_named(cup, "1"))
        cast.favourites_win(cup)
        assert lines(cup, outcome="walkover") == ["1 v 4", "1 v 3"]
        assert (state_and_champion(cup), places(cup)[-1], "1" in cast.ratings()) == (("finished", "2"), (4, "1"), False)


class TestRoundRobin:
    def six_after(self, cast, rounds):
        league = cast.started(cast.players("ABCDEF"), format="round-robin")
        cast.favourites_win(league, round__lte=rounds)
        withdrawals.withdraw(cast.owner, entry_named(league, "A"))
        cast.favourites_win(league)
        assert state_and_champion(league)[0] == "finished"
        assert len(rating_changes(player__name="A")) == rounds
        return league, [(each.entry.name, len(each.ranked.record.matches)) for each in placings_of(league)]

    def test_leaving_after_two_of_five_takes_the_results_out_of_the_table(self, cast):
        league, played = self.six_after(cast, 2)
        assert (played, len(matches_of(league, state="void"))) == ([(name, 4) for name in "BCDEF"], 3)

    def test_leaving_after_three_lets_them_stand_and_gives_walkovers(self, cast):
        league, played = self.six_after(cast, 3)
        assert (dict(played), len(matches_of(league, outcome="walkover"))) == (dict.fromkeys("ABCDEF", 5), 2)

    def test_a_withdrawal_can_be_undone(self, cast):
        league = cast.started(cast.players("ABCD"), format="round-robin")
        for name in "AB":
            withdrawals.withdraw(cast.owner, entry_named(league, name))
        withdrawals.reinstate(cast.owner, entry_named(league, "A"))
        assert sorted(lines(league, state="ready")) == ["A v D", "C v A", "D v C"]

    def test_a_late_entry_meets_everyone_once(self, cast):
        *field, late = cast.players("ABCD")
        league = cast.started(field, format="round-robin")
        withdrawals.withdraw(cast.owner, entry_named(league, "A"))
        registration.enter(cast.owner, league, [late])
        assert len(matches_of(league, state="ready")) == 3
        withdrawals.reinstate(cast.owner, entry_named(league, "A"))
        assert len(matches_of(league, state="ready")) == 6
        assert sorted((match.round, *everyone(match)) for match in matches_of(league))[-1][0] == 3
        assert len({frozenset(everyone(match)) for match in matches_of(league)}) == 6

    def test_a_deduction_and_a_new_scheme_reorder_the_table(self, cast):
        league = cast.started(cast.players("AB"), format="round-robin", match_rule=MatchRule("games", 4))
        cast.beat(league, "A", "B", (3, 1))
        deduction = organiser_changes.deduct_points(cast.owner, entry_named(league, "A"), 3, "An unregistered player")
        assert state_and_champion(league) == ("finished", "B")
        organiser_changes.set_scheme(cast.owner, league, Scheme(per_game=1))
        assert (state_and_champion(league), figures(league)["A"][0]) == (("finished", "A"), 2)
        organiser_changes.restore_points(cast.owner, deduction)
        assert figures(league)["A"][0] == 5


class TestSwiss:
    def test_round_one_is_corrected_after_round_two(self, cast):
        swiss = cast.started(cast.players("ABCDEFGH"), format="swiss")
        cast.favourites_win(swiss)
        drafts.pair_round(cast.owner, swiss, 2)
        cast.favourites_win(swiss)
        second = lines(swiss, round=2)
        cast.enter(match_between(swiss, "A", "E"), [0, 1])
        points = {name: row[0] for name, row in figures(swiss).items()}
        third = drafts.pair_round(cast.owner, swiss, 3)
        assert (lines(swiss, round=2), points["A"], points["E"]) == (second, 2, 4)
        assert {"B", "E"} in [set(describe_match(match).split(" v ")) for match in third]

    def test_a_paired_round_moves_nothing_and_an_open_game_holds_the_end(self, cast):
        swiss = cast.started(cast.players("ABCDE"), format="swiss", rounds=2)
        cast.favourites_win(swiss)
        before = figures(swiss)
        first, last, _ = drafts.pair_round(cast.owner, swiss, 2)
        assert figures(swiss) == before
        cast.enter(first, [1, 0])
        assert state_and_champion(swiss) == ("running", None)
        cast.enter(last, [1, 0])
        assert state_and_champion(swiss)[0] == "finished"
        with pytest.raises(Conflict, match="All the rounds"):
            drafts.pair_round(cast.owner, swiss, 3)

    @pytest.mark.parametrize("choice", ["rematch", "finish"])
    def test_at_a_dead_end_the_organiser_chooses(self, cast, choice):
        swiss, api = cast.started(cast.players("123456"), format="swiss", rounds=5), cast.api(cast.owner)
        ids = [entry.pk for entry in swiss.entries.all()]
        for number in (2, 3):
            cast.favourites_win(swiss)
            tables = [[[ids[at]], [ids[3 + (at + number - 1) % 3]]] for at in range(3)]
            Competition.objects.update(draft={"round": number, "pairings": [tables]})
            drafts.pair_round(cast.owner, swiss, number)
        cast.favourites_win(swiss)
        with pytest.raises(DeadEnd):
            drafts.make_draft(cast.owner, swiss)
        refused = api("POST", f"/competitions/{swiss.pk}/rounds", {"number": 4})
        assert (refused.status_code, refused.json()["rematches"], state_and_champion(swiss)[0]) == (409, 1, "running")
        made = api.ok("POST", f"/competitions/{swiss.pk}/rounds", {"number": 4, "at_dead_end": choice})
        expected = ([False] * 3, "running") if choice == "rematch" else ([], "finished")
        assert ([match["bye"] for match in made["matches"]], state_and_champion(swiss)[0]) == expected

    def test_pair_the_next_round_sent_twice_at_once(self, cast):
        swiss = cast.started(cast.players(8), format="swiss")
        cast.favourites_win(swiss)
        apis = [cast.api(cast.owner), cast.api(cast.organiser)]
        answers = run_concurrently(
            *(lambda api=api: api("POST", f"/competitions/{swiss.pk}/rounds", {"number": 2}) for api in apis)
        )
        assert (sorted(answer.status_code for answer in answers), Match.objects.count()) == ([201, 409], 8)

    def test_people_join_and_leave_between_rounds(self, cast):
        *field, late = cast.players("ABCDE")
        swiss = cast.started(field, format="swiss")
        cast.beat(swiss, "A", "C")
        with pytest.raises(Conflict, match="Round 1 is not finished"):
            drafts.pair_round(cast.owner, swiss, 2)
        withdrawals.withdraw(cast.owner, entry_named(swiss, "B"))
        registration.enter(cast.owner, swiss, [late])
        assert [set(describe_match(match).split(" v ")) for match in drafts.pair_round(cast.owner, swiss, 2)] == [
            {*"AD"},
            {*"CE"},
        ]


class TestStages:
    def test_a_play_off_does_not_reorder_the_group(self, cast):
        cup = cast.started(cast.players("ABCD"), format="round-robin", qualifiers=2)
        for winner, loser in ("AB", "BC", "BD", "AC", "DA", "CD"):
            cast.beat(cup, winner, loser)
        cast.beat(cup, "B", "A")
        snapshot = Snapshot(cup)
        assert [each.entry.name for each in placings.stage_placings(snapshot, snapshot.stages[0])] == list("ABCD")
        assert (places(cup), state_and_champion(cup)) == ([(1, "B"), (2, "A"), (3, "C"), (4, "D")], ("finished", "B"))

    def test_unequal_groups_feed_a_knockout_and_a_consolation(self, cast):
        cup = cast.started(cast.players("1234567"), format="round-robin", groups=2, qualifiers=2, consolation=True)
        assert [side.name for side in Snapshot(cup).matches[9].sides] == ["Group A, place 1", "Group B, place 2"]
        cast.favourites_win(cup, stage__number=1)
        assert lines(cup, state="ready") == ["1 v 3", "2 v 4", "6 v 7"]
        cast.favourites_win(cup)
        assert places(cup) == [(1, "1"), (2, "2"), (3, "3"), (3, "4"), (5, "5"), (6, "6"), (7, "7")]

    @pytest.mark.parametrize(("later", "final"), [("void", "A v C"), ("stand", "A v B")])
    def test_a_correction_that_changes_who_qualified(self, cast, later, final):
        cup = cast.started(cast.players("ABC"), format="round-robin", places=(1, 2))
        cast.favourites_win(cup)
        with pytest.raises(ChoiceNeeded) as choice:
            cast.enter(match_between(cup, "B", "C"), [0, 1])
        assert choice.value.affected == [matches_of(cup)[-1].pk]
        cast.enter(match_between(cup, "B", "C"), [0, 1], later=later)
        assert lines(cup)[-1] == final


class TestTableRounds:
    def test_a_drive_rates_each_pair_and_scores_each_player(self, cast):
        drive = cast.started(cast.players("ABCDE"), format="drive", rounds=2, scheme=Scheme(bye_games=(1, 0)))
        assert lines(drive) == ["A & B v C & D", "E v Bye"]
        cast.enter(matches_of(drive)[0], [0, 1])
        assert {name: row[0] for name, row in figures(drive).items()} == {"A": 0, "B": 0, "C": 2, "D": 2, "E": 1}
        assert cast.ratings("pairs") == {"A": 1482.5, "B": 1482.5, "C": 1517.5, "D": 1517.5}
        table, rest = map(describe_match, drafts.pair_round(cast.owner, drive, 2))
        assert (rest, "C & D" in table, "D & C" in table) == ("B v Bye", False, False)

    @pytest.mark.parametrize(("format", "field"), [("drive", "ABCD"), ("three-handed", "ABC")])
    def test_a_withdrawal_has_the_rest_of_its_table_sit_out(self, cast, format, field):
        night = cast.started(cast.players(field), format=format)
        withdrawals.withdraw(cast.owner, entry_named(night, "A"))
        assert {name: row[0] for name, row in figures(night).items()} == dict.fromkeys(field, 1) | {"A": 0}

    def test_those_who_turn_up_have_not_beaten_each_other(self, cast):
        night = cast.started(cast.players("ABC"), format="three-handed")
        cast.enter(matches_of(night)[0], absent=[entry_named(night, "C").pk])
        assert placings_of(night)[0].ranked.record.matches[0].opponents == (entry_named(night, "C").pk,)

    def test_three_handed_tables(self, cast):
        night = cast.started(cast.players("ABC"), format="three-handed", rounds=1, match_rule=MatchRule("games", 3))
        with pytest.raises(Invalid, match="3 sides"):
            cast.enter(matches_of(night)[0], [2, 1])
        cast.enter(matches_of(night)[0], [1, 2, 0])
        assert (places(night), sorted(cast.ratings())) == ([(1, "B"), (2, "A"), (3, "C")], ["A", "B", "C"])


def test_past_the_cap_entries_wait_and_move_up_in_turn(cast):
    cup = cast.draft(cast.players("ABCD"), cap=2)
    withdrawals.withdraw(cast.owner, entry_named(cup, "A"))
    drafts.publish_draw(cast.owner, cup)
    assert (lines(cup), [entry.name for entry in cup.entries.filter(waiting=True)]) == (["B v C"], ["D"])


def test_own_fixtures_refuse_an_entry_in_two_places(cast):
    league = cast.started(cast.players("ABC"), format="own-fixtures")
    a, b, c = (entry.pk for entry in league.entries.all())
    fixture = organiser_changes.add_fixture(cast.owner, league, 1, [b, a])
    with pytest.raises(Conflict, match="A already has a match in round 1"):
        organiser_changes.add_fixture(cast.owner, league, 1, [a, c])
    organiser_changes.remove_fixture(cast.owner, fixture)
    cast.enter(organiser_changes.add_fixture(cast.owner, league, 1, [c, a]), [1, 0])
    assert (lines(league), state_and_champion(league)) == (["C v A"], ("running", None))
    organiser_changes.end_stage(cast.owner, league)
    assert state_and_champion(league) == ("finished", "C")


@pytest.mark.skipif(not UNITY.exists(), reason="needs the real results in ../shared")
def test_a_real_caribbean_round_robin(cast):
    api, rows = cast.api(cast.owner), list(csv.DictReader(UNITY.read_text().splitlines()))
    plan = {"name": "Unity", "format": "own-fixtures", "scheme": "caribbean"}
    route = f"/competitions/{api.ok('POST', '/clubs/red-lion/competitions', plan)['id']}"
    names = sorted({row[side] for row in rows for side in ("side a", "side b")})
    ids = {name: api.ok("POST", f"{route}/entries", {"name": name, "players": []})["id"] for name in names}
    api.ok("POST", f"{route}/start")
    for row in rows:
        fixture = {"round": int(row["round"]), "entries": [ids[row["side a"]], ids[row["side b"]]]}
        score = {
            name: [int(row[f"{name.replace('_', ' ')} {side}"]) for side in "ab"] for name in ("games", "hang_jacks")
        }
        api.ok("PUT", f"/matches/{api.ok('POST', f'{route}/matches', fixture)['id']}/result", score)
    cast.tasks.run()
    table = api.ok("GET", f"{route}/standings")["items"]
    assert [f"{row['name']} {row['games_for']}–{row['games_against']}" for row in table[:8]] == [
        "Socosa 51–23",
        "New Millennium 51–37",
        "Game of Thrones 50–42",
        "Why Worry 49–36",
        "Untouchables 48–46",
        "Raiders 47–45",
        "Carib 47–47",
        "Gamblers 47–48",
    ]
    assert (table[1]["split_by"], len(rating_changes())) == ("games_against", 0)
