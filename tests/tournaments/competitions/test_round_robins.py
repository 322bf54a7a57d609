"""Round robins: byes, late entries, withdrawals, deductions, and a day of groups."""

from collections import Counter

import pytest

from core.errors import Conflict
from tests.support.cast import describe_match, entry_named, matches_of, places, placings_of, state_and_champion
from tests.tournaments.competitions.scenes import enter_together
from tests.tournaments.leagues.test_migrations import run_data_step
from tournaments.competitions.entries import registration, withdrawals
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings
from tournaments.models import Match, Side
from tournaments.pairing.ranking.schemes import READY_MADE, Scheme

CARIBBEAN = {"format": "round-robin", "scheme": READY_MADE["caribbean"].scheme, "rated": False}
CARIBBEAN["match_rule"] = READY_MADE["caribbean"].match_rule


def play(cast, league, best="", **filters):
    """Play the open matches, each won 17–10 by the entry named `best` or else by the higher seed."""
    games = {}
    for match in matches_of(league, state="ready", stage__number=1, **filters):
        home, away = ((str(side) != best, side.entry.seed) for side in match.sides.all())
        games[match] = [17, 10] if home < away else [10, 17]
    enter_together(cast, games)


def games_won(league):
    return {placing.entry.name: placing.table.value(placing.entry.id, "games_for") for placing in placings_of(league)}


def walkovers_counted(league):
    records = [record for each in placings_of(league) for record in each.ranked.record.matches]
    return sorted(record.round for record in records if (record.outcome, record.result) == ("walkover", "win"))


def page(cast, competition, view):
    return cast.browser(cast.owner).get(f"/competitions/{competition.pk}/?view={view}").text


class TestByes:
    def test_an_eighth_team_takes_the_seven_byes_and_is_champion(self, cast):
        *field, late = cast.players("ABCDEFGH")
        league = cast.started(field, **CARIBBEAN)
        play(cast, league, round=1)
        registration.enter(cast.owner, league, [late])
        play(cast, league, best="H")
        assert Counter(match.round for match in matches_of(league)) == dict.fromkeys(range(1, 8), 4)
        assert (state_and_champion(league), games_won(league)["H"], games_won(league)["A"]) == (
            ("finished", "H"),
            119,
            112,
        )

    def test_a_fifth_team_brings_a_bye_for_everyone_and_no_round_of_its_own(self, cast):
        *field, late = cast.players("ABCDE")
        league = cast.started(field, **CARIBBEAN)
        registration.enter(cast.owner, league, [late])
        assert Counter(match.round for match in matches_of(league)) == dict.fromkeys(range(1, 6), 3)
        assert sorted(describe_match(bye) for bye in matches_of(league, outcome="bye")) == [
            f"{name} v Bye" for name in "ABCDE"
        ]

    def test_a_team_earns_no_bye_after_leaving_and_gets_it_back_if_it_returns(self, cast):
        league = cast.started(cast.players("ABCDEFG"), **CARIBBEAN)
        (last,) = (match.winner for match in matches_of(league, outcome="bye", round=7))
        play(cast, league, round__lte=4)
        before = games_won(league)[last.name]
        withdrawals.withdraw(cast.owner, last)
        play(cast, league)
        assert (state_and_champion(league)[0], games_won(league)[last.name]) == ("finished", before)
        withdrawals.reinstate(cast.owner, last)
        assert games_won(league)[last.name] == before + 17

    def test_a_withdrawal_brings_no_later_bye_forward(self, cast):
        league = cast.started(cast.players("ABCDEFG"), **CARIBBEAN)
        play(cast, league, round__lte=2)
        withdrawals.withdraw(cast.owner, entry_named(league, "G"))
        records = [record for each in placings_of(league) for record in each.ranked.record.matches]
        assert sorted(record.round for record in records if record.outcome == "bye") == [1, 2]
        organiser_changes.end_stage(cast.owner, league)
        assert sum(len(each.ranked.record.matches) for each in placings_of(league)) == len(records)

    def test_what_a_bye_counts_as_can_be_set_and_unset_after_the_draw(self, cast):
        league = cast.started(cast.players("ABC"), format="round-robin")
        cast.favourites_win(league)
        for scheme, points in ((Scheme(bye_counts_as="draw"), [5, 3, 1]), (Scheme(), [4, 2, 0])):
            organiser_changes.set_scheme(cast.owner, league, scheme)
            assert [each.table.value(each.entry.id, "points") for each in placings_of(league)] == points


class TestAWithdrawalsWalkovers:
    def leave_after_four_rounds(self, cast):
        *field, late = cast.players("ABCDEFG")
        league = cast.started(field, **CARIBBEAN)
        play(cast, league, round__lte=2)
        registration.enter(cast.owner, league, [late])
        play(cast, league, round__in=[3, 4])
        before = games_won(league)
        withdrawals.withdraw(cast.owner, entry_named(league, "B"))
        return league, before

    def test_each_counts_when_its_round_is_played_and_all_by_the_end(self, cast):
        league, _ = self.leave_after_four_rounds(cast)
        given = sorted(match.round for match in matches_of(league, outcome="walkover"))
        assert (placings_of(league)[0].entry.name, max(given) > 4) == ("A", True)
        for number in range(4, max(match.round for match in matches_of(league)) + 1):
            play(cast, league, round__lte=number)
            assert walkovers_counted(league) == [each for each in given if each <= number]
        assert (state_and_champion(league), walkovers_counted(league)) == (("finished", "A"), given)

    def test_ending_early_awards_none_for_a_round_that_was_never_played(self, cast):
        league, before = self.leave_after_four_rounds(cast)
        organiser_changes.end_stage(cast.owner, league)
        assert (state_and_champion(league), games_won(league)["F"]) == (("finished", "A"), before["F"])

    def test_one_that_is_all_that_is_left_of_the_last_round_counts_with_the_round_before(self, cast):
        league = cast.started(cast.players("ABC"), **CARIBBEAN)
        (last,) = matches_of(league, round=3, state="ready")
        play(cast, league, round=1)
        (first,) = matches_of(league, outcome="played")
        (leaver,) = {side.entry for side in last.sides.all()} & {side.entry for side in first.sides.all()}
        withdrawals.withdraw(cast.owner, leaver)
        assert walkovers_counted(league) == []
        play(cast, league)
        assert (state_and_champion(league)[0], walkovers_counted(league)) == ("finished", [3])


def test_a_deduction_comes_off_what_the_table_ranks_by_first(cast):
    league = cast.started(cast.players("ABC"), **CARIBBEAN)
    play(cast, league)
    browser, address = cast.browser(cast.owner), f"/entries/{entry_named(league, 'A').pk}/deduct/"
    assert "Games deducted from games won" in browser.get(address).text
    browser.post(address, {"points": 8, "reason": "Late"})
    assert (games_won(league), state_and_champion(league)) == ({"B": 44, "A": 43, "C": 37}, ("finished", "B"))
    table = page(cast, league, "table")
    assert "A: 8 games deducted from games won" in table
    assert "Most games won: 34" in table
    assert "Byes and walkovers are left out" in table


class TestADayOfGroups:
    @pytest.mark.slow
    def test_eighteen_teams_play_three_rounds_of_nine_with_one_across_groups(self, cast):
        day = cast.started(cast.players(18), groups=4, rounds=3, places=(1, 8), **CARIBBEAN)
        first = matches_of(day, stage__number=1)
        assert Counter((match.round, match.group == 0) for match in first) == {
            (number, across): 1 if across else 8 for number in (1, 2, 3) for across in (True, False)
        }
        assert "Across groups" in page(cast, day, "matches")
        play(cast, day)
        snapshot = Snapshot(day)
        for group in range(5):
            assert {
                len(each.ranked.record.matches) for each in placings.stage_placings(snapshot, snapshot.stages[0], group)
            } == {3}

    def test_unequal_groups_are_compared_by_the_match_in_one_table(self, cast):
        day = cast.started(cast.players(7), groups=2, places=(1, 2), **CARIBBEAN)
        play(cast, day)
        # Each is unbeaten: P1 in two matches and a bye, and P2 in three matches. P3 won two of three.
        rows = cast.api(cast.owner).ok("GET", f"/competitions/{day.pk}/standings?group=0")["items"]
        assert [(row["place"], row["name"], row["games_for"], row["by_the_match"]) for row in rows[:4]] == [
            (1, "P1", 34, True),
            (1, "P2", 51, True),
            (3, "P3", 44, True),
            (4, "P4", 27, True),
        ]
        assert [describe_match(final) for final in matches_of(day, stage__number=2)] == ["P1 v P2"]
        assert "compared by the match" in page(cast, day, "table")

    def test_qualifiers_from_one_table_are_seeded_by_their_places_whatever_their_groups(self, cast):
        day = cast.started(cast.players(7), groups=2, places=(1, 4), **CARIBBEAN)
        play(cast, day)
        assert [describe_match(semi) for semi in matches_of(day, stage__number=2, round=1)] == ["P1 v P4", "P2 v P3"]

    def test_more_rounds_than_there_are_opponents_is_refused(self, cast):
        with pytest.raises(Conflict, match="at most 3 rounds"):
            cast.started(cast.players(4), format="round-robin", rounds=4)

    def test_a_leaver_gives_walkovers_so_that_everyone_keeps_their_matches(self, cast):
        day = cast.started(cast.players("ABCDEF"), format="round-robin", rounds=2)
        withdrawals.withdraw(cast.owner, entry_named(day, "A"))
        cast.favourites_win(day)
        assert (len(places(day)), {len(each.ranked.record.matches) for each in placings_of(day)}) == (6, {2})


def test_stored_withdrawals_give_up_their_later_byes_and_only_their_own_half_of_a_side(cast):
    league, drive = cast.started(cast.players(5), **CARIBBEAN), cast.started(cast.players(4), format="drive")
    (bye,) = matches_of(league, outcome="bye", round=5)
    play(cast, league, round__lte=3)
    withdrawals.withdraw(cast.owner, bye.winner)
    withdrawals.withdraw(cast.owner, entry_named(drive, "P2"))
    play(cast, league)
    right = games_won(league), places(drive)
    # This is how the first release stored these sides.
    Match.objects.filter(pk=bye.pk).update(state="done", outcome="bye", winner=bye.winner)
    bye.sides.update(absence="")
    Side.objects.update(came_alone=None)
    assert (games_won(league) != right[0], places(drive) != right[1]) == (True, True)
    run_data_step("0013_mark_what_withdrawn_entries_gave_up")
    assert (games_won(league), places(drive)) == right
