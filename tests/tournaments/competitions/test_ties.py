"""Entries that are level on everything, and the places that a correction leaves standing."""

import re

import pytest

from core.errors import Conflict
from tests.support.cast import (
    describe_match,
    entry_named,
    match_between,
    matches_of,
    places,
    placings_of,
    state_and_champion,
)
from tests.tournaments.competitions.scenes import win_together
from tournaments.clubs.locking import lock_club
from tournaments.competitions.draw.saving import plan_one_match, save_plan
from tournaments.competitions.progress import later_matches, tie_decisions
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings, ties
from tournaments.models import Notice, Stage
from tournaments.results import entry


def knockout(competition):
    return [describe_match(match) for match in matches_of(competition, stage__number=2)]


def ids(competition, names):
    return [entry_named(competition, name).pk for name in names]


def circle(cast, **plan):
    """Play a round robin in which A wins every match, and B, C and D beat each other in a circle."""
    cup = cast.started(cast.players("ABCD"), format="round-robin", rated=False, **plan)
    win_together(cast, cup, ("AB", "AC", "AD", "BC", "CD", "DB"))
    return cup


def flip(cast, competition, names, **options):
    match = match_between(competition, *names, stage__number=1)
    cast.enter(match, match.games[::-1], **options)


class TestAcrossTheQualifyingLine:
    def test_the_place_waits_and_everyone_is_told_until_the_organiser_chooses(self, cast):
        cup, browser = circle(cast, qualifiers=2), cast.browser(cast.organiser)
        assert knockout(cup) == ["A v To be decided"]
        assert (
            "B, C and D</strong> are level on everything" in cast.browser(cast.member).get(cup.get_absolute_url()).text
        )
        address = f"/competitions/{cup.pk}/ties/"
        assert Notice.objects.get(user=cast.organiser).path == address
        seen = re.search(r'name="seen" value="(\w+)"', browser.get(address).text)[1]
        twice = dict(zip(("place_2", "place_3", "place_4"), ids(cup, "DDB"), strict=True), seen=seen)
        assert "Give each entry one place" in browser.post(address, twice).text
        chosen = twice | {"place_3": ids(cup, "C")[0]}
        assert (browser.post(address, chosen).status_code, knockout(cup)) == (302, ["A v D"])
        assert browser.post(address, chosen).status_code == 409
        rows = cast.api(cast.member).ok("GET", f"/competitions/{cup.pk}/standings?group=1")["items"]
        assert [(row["place"], row["name"], row["split_by"]) for row in rows[1:]] == [
            (2, "D", "points"),
            (3, "C", "organiser"),
            (4, "B", "organiser"),
        ]
        browser.post(address, {"take_back": ids(cup, "D")[0]})
        assert knockout(cup) == ["A v To be decided"]

    def test_a_play_off_decides_and_counts_in_no_table(self, cast):
        cup, api = circle(cast, qualifiers=2), cast.api(cast.owner)
        (tie,) = api.ok("GET", f"/competitions/{cup.pk}/ties")["items"]
        assert tie == {"group": 1, "place": 2, "entries": ids(cup, "BCD"), "holds_up_knockout": True}
        api.ok("POST", f"/competitions/{cup.pk}/ties", {"entries": tie["entries"], "play_off": True})
        cast.beat(cup, "C", "D")
        assert (knockout(cup), ties.ties_awaiting_decision(Snapshot(cup))) == (["A v To be decided"], [])
        cast.beat(cup, "C", "B")
        assert api("DELETE", f"/entries/{tie['entries'][0]}/tie").status_code == 409
        cast.beat(cup, "C", "A")
        snapshot = Snapshot(cup)
        table = [
            (placing.entry.name, len(placing.ranked.record.matches)) for placing in placings.contenders(snapshot, 1)
        ]
        assert (table, state_and_champion(cup)) == ([("A", 3), ("C", 3), ("B", 3), ("D", 3)], ("finished", "C"))

    @pytest.mark.parametrize("decide", [tie_decisions.set_order, tie_decisions.set_play_off])
    def test_a_correction_that_breaks_the_tie_sets_the_decision_aside(self, cast, decide):
        cup = circle(cast, qualifiers=2)
        decide(cast.owner, cup, ids(cup, "DCB"))
        flip(cast, cup, "BD")
        assert [describe_match(match) for match in matches_of(cup, state="ready")] == ["A v B"]

    def test_an_online_event_sets_its_own_play_off_which_can_be_taken_back(self, cast):
        cup = circle(cast, qualifiers=2, online=True)
        assert [match.label for match in matches_of(cup, state="ready")] == ["Play-off semi-final"]
        cast.tasks.run()
        tie_decisions.reopen_tie(cast.owner, cup, ids(cup, "C")[0])
        tie_decisions.set_order(cast.owner, cup, ids(cup, "CBD"))
        assert (knockout(cup), Stage.objects.count()) == (["A v C"], 2)

    def test_a_tie_on_one_side_of_the_line_holds_nothing_up(self, cast):
        cup = circle(cast, qualifiers=4)
        assert (knockout(cup)[:2], ties.ties_awaiting_decision(Snapshot(cup))) == (["A v D", "B v C"], [])

    def test_a_knockout_that_was_stored_filled_by_seed_plays_on(self, cast):
        cup = circle(cast, qualifiers=2)
        tie_decisions.set_order(cast.owner, cup, ids(cup, "BCD"))
        Stage.objects.update(chosen_orders=[])
        cast.beat(cup, "B", "A")
        assert (state_and_champion(cup), ties.ties_awaiting_decision(Snapshot(cup))) == (("finished", "B"), [])


class TestAFurtherPlayOff:
    def six_tied(self, cast, **plan):
        """Play an event in which six entries tie and five qualify, so a play-off leaves two tied for fifth."""
        cup = cast.started(cast.players("ABCDEF"), format="own-fixtures", rounds=2, qualifiers=5, rated=False, **plan)
        pairs = ("AB", "CD", "EF", "BC", "DE", "FA")
        entry_ids = dict(zip("ABCDEF", cup.entries.values_list("pk", flat=True), strict=True))
        groups = dict.fromkeys(entry_ids.values(), 1)
        tables = [[[entry_ids[name]] for name in pair] for pair in pairs]
        with lock_club(cast.club):
            plans = [plan_one_match(1 + index // 3, table, groups) for index, table in enumerate(tables)]
            save_plan(cup.stages.first(), plans)
        win_together(cast, cup, pairs)
        return cup

    def set_play_off(self, cast, cup):
        browser, address = cast.browser(cast.owner), f"/competitions/{cup.pk}/ties/"
        page = browser.get(address)
        assert "Set a play-off" in page.text
        assert browser.post(address, {"seen": page.context["seen"], "play_off": "yes"}).status_code == 302

    def ready(self, cup, stage):
        return [describe_match(match) for match in matches_of(cup, stage__number=stage, state="ready")]

    def played_off_once(self, cast):
        cup = self.six_tied(cast)
        self.set_play_off(cast, cup)
        cast.favourites_win(cup, stage__number=4)
        self.set_play_off(cast, cup)
        return cup

    def test_those_still_level_across_the_line_play_again(self, cast):
        cup = self.played_off_once(cast)
        assert self.ready(cup, 5) == ["E v F"]
        assert cast.browser(cast.owner).get(f"/competitions/{cup.pk}/ties/").text.count("Take back") == 1
        cast.beat(cup, "F", "E")
        assert [placing.entry.name for placing in placings.contenders(Snapshot(cup), 1)] == list("ABCDFE")
        assert "D v F" in self.ready(cup, 2)

    def test_a_second_play_off_can_be_taken_back(self, cast):
        cup = self.played_off_once(cast)
        cast.api(cast.owner).ok("DELETE", f"/entries/{ids(cup, 'E')[0]}/tie")
        assert [tie.ids for tie in ties.ties_awaiting_decision(Snapshot(cup))] == [ids(cup, "EF")]

    def test_a_second_play_off_follows_a_correction_to_the_first(self, cast):
        cup = self.played_off_once(cast)
        cast.enter(match_between(cup, "D", "E", stage__number=4), [0, 1], later="void")
        assert self.ready(cup, 5) == []
        cast.favourites_win(cup, stage__number=4)
        assert self.ready(cup, 5) == ["D v F"]

    @pytest.mark.parametrize("by_walkover", [False, True])
    def test_an_online_event_sets_a_second_play_off_by_itself(self, cast, by_walkover):
        cup = self.six_tied(cast, online=True)
        for pair in ("DE", "CF", "AD", "BC", "CD"):
            cast.beat(cup, *pair)
        final = match_between(cup, "A", "B", stage__number=4)
        cast.enter(final, **{"absent": ids(cup, "B")} if by_walkover else {"games": [1, 0]})
        assert self.ready(cup, 5) == ["E v F"]

    def test_a_play_off_that_nobody_came_to_is_set_again_only_by_an_organiser(self, cast):
        cup = self.six_tied(cast, online=True)
        cast.favourites_win(cup, stage__number=4)
        cast.enter(match_between(cup, "E", "F", stage__number=5), absent=ids(cup, "EF"))
        told = Notice.objects.filter(user=cast.organiser, path=f"/competitions/{cup.pk}/ties/")
        assert (self.ready(cup, 6), told.count()) == ([], 1)
        self.set_play_off(cast, cup)
        cast.beat(cup, "F", "E")
        assert "D v F" in self.ready(cup, 2)


def test_a_shared_first_place_is_named_and_can_be_settled(cast):
    league = cast.started(cast.players("ABC"), format="round-robin")
    with pytest.raises(Conflict, match="after the first stage"):
        tie_decisions.set_order(cast.owner, league, ids(league, "CBA"))
    for winner, loser in ("AB", "BC", "CA"):
        cast.beat(league, winner, loser)
    assert "<strong>A, B, C</strong>" in cast.browser(cast.member).get(league.get_absolute_url()).text
    tie_decisions.set_order(cast.owner, league, ids(league, "CBA"))
    assert (state_and_champion(league), places(league)) == (("finished", "C"), [(1, "C"), (2, "B"), (3, "A")])


def test_in_mid_knockout_those_still_in_have_no_place(cast):
    cup = cast.started(cast.players("ABCD"))
    cast.beat(cup, "B", "C")
    assert [(placing.entry.name, placing.still_in, placing.reached) for placing in placings_of(cup)] == [
        ("B", True, "Final"),
        ("A", True, "Semi-final"),
        ("D", True, "Semi-final"),
        ("C", False, "Semi-final"),
    ]
    shown = cast.browser(cast.member).get(f"/competitions/{cup.pk}/?view=places").text
    assert re.findall(r'class="place">(.)<', shown) == ["–", "–", "–", "4"]


def test_the_winner_of_a_knockout_group_is_still_in_while_it_waits(cast):
    cup = cast.started(cast.players("ABCD"), groups=2, qualifiers=1)
    cast.beat(cup, "A", "D")
    assert [placing.entry.name for placing in placings_of(cup) if placing.still_in] == ["A", "B", "C"]


class TestLettingTheDrawStand:
    @pytest.fixture
    def cup(self, cast):
        """Four groups of two send their winners on. A has won its semi-final, and B v C is unplayed."""
        cup = cast.started(cast.players("ABCDEFGH"), format="round-robin", groups=4, qualifiers=1, rated=False)
        win_together(cast, cup, ("AH", "BG", "CF", "DE"))
        cast.beat(cup, "A", "D")
        return cup

    def kept(self, cup):
        return sorted(map(str, later_matches.kept_places(cup)))

    def test_only_the_places_that_the_organiser_chose_to_keep_are_kept(self, cast, cup):
        flip(cast, cup, "AH", later="stand")
        flip(cast, cup, "BG")
        assert (knockout(cup)[:2], self.kept(cup)) == (["A v D", "G v C"], ["A"])
        assert (
            "may not follow the results: A (Semi-final)" in cast.browser(cast.member).get(cup.get_absolute_url()).text
        )

    def test_voiding_for_another_group_leaves_a_kept_place_alone(self, cast, cup):
        flip(cast, cup, "AH", later="stand")
        cast.beat(cup, "B", "C")
        flip(cast, cup, "BG", later="void")
        assert knockout(cup) == ["A v D", "G v C", "A v To be decided"]

    def test_nothing_is_kept_once_the_results_agree_with_the_draw_again(self, cast, cup):
        flip(cast, cup, "AH", later="stand")
        flip(cast, cup, "AH")
        assert (knockout(cup)[0], self.kept(cup)) == ("A v D", [])

    def test_places_kept_while_a_result_was_cleared_follow_the_table_when_it_is_back(self, cast, cup):
        entry.clear_result(cast.owner, match_between(cup, "C", "F"), later="stand")
        flip(cast, cup, "BG")
        cast.beat(cup, "F", "C")
        assert (knockout(cup)[:2], self.kept(cup)) == (["A v D", "G v F"], [])

    def test_the_draw_can_be_made_to_follow_after_a_question(self, cast, cup):
        flip(cast, cup, "AH", later="stand")
        browser, address = cast.browser(cast.owner), f"/competitions/{cup.pk}/follow-results/"
        assert ("A v D" in browser.post(address).text, knockout(cup)[0]) == (True, "A v D")
        browser.post(address, {"later": "void"})
        assert (knockout(cup)[0], self.kept(cup)) == ("H v D", [])

    def test_a_further_change_to_a_kept_place_asks_again(self, cast):
        cup = cast.started(cast.players("ABCD"), format="round-robin", qualifiers=2, rated=False)
        cast.favourites_win(cup)
        flip(cast, cup, "BC", later="stand")
        flip(cast, cup, "BD")
        with pytest.raises(ChoiceNeeded):
            flip(cast, cup, "CD")
