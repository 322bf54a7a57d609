"""Single knockouts: seeding, entries, processing results and corrections."""

import random

import pytest

from core.errors import Conflict, Forbidden, Invalid
from tests.support.cast import describe_match, matches_of, places
from tests.support.concurrency import run_concurrently
from tests.support.rating_changes import rating_changes
from tests.tournaments.competitions.scenes import enter_together
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.models import AuditEntry, Match, Result
from tournaments.pairing.seeding import bracket_order, merge_seeds
from tournaments.ratings.history import changes_by_result
from tournaments.results import entry
from tournaments.results.fingerprints import match_fingerprint
from tournaments.results.match_score import Score


def test_seeds_meet_as_late_as_they_can():
    assert bracket_order(8) == [1, 8, 4, 5, 2, 7, 3, 6]


def test_hand_seeds_keep_their_places_among_the_rest():
    assert merge_seeds({2: "x", 40: "z", 30: "y"}, "abc") == ["a", "x", "b", "c", "y", "z"]


def test_a_knockout_of_forty(cast):
    competition = cast.started(cast.players(40))
    byes = matches_of(competition, outcome="bye")
    assert sorted(match.winner.seed for match in byes) == list(range(1, 25))
    assert len(matches_of(competition, state="ready")) == 16
    while ready := matches_of(competition, state="ready"):
        enter_together(cast, {match: [1, 0] for match in ready})
    assert len(matches_of(competition, outcome="played")) == 39
    assert [place for place, _ in places(competition)][:9] == [1, 2, 3, 3, 5, 5, 5, 5, 9]


@pytest.mark.parametrize("size", [2, 3, 5, 6, 7, 9, 17])
def test_any_field_gives_one_champion_who_never_lost(cast, size):
    chance, competition, beaten = random.Random(size), cast.started(cast.players(size)), set()
    while ready := matches_of(competition, state="ready"):
        match, loser = chance.choice(ready), chance.randrange(2)
        beaten.add(match.sides.all()[loser].entry_id)
        cast.enter(match, [loser, 1 - loser])
    competition.refresh_from_db()
    assert competition.state == "finished"
    assert set(competition.entries.values_list("pk", flat=True)) - beaten == {competition.champion_id}


def test_seeding_is_by_rating_at_the_moment_of_the_draw(cast):
    a, b, c, d = cast.players("ABCD")
    competition = cast.draft()
    for player in (a, b, c, d):
        registration.enter(cast.owner, competition, [player])
    # This result is still waiting for the worker when the draw is made.
    entry.enter_result(cast.owner, matches_of(cast.started([a, d]))[0], Score(games=[0, 1]))
    drafts.publish_draw(cast.owner, competition)
    assert [describe_match(match) for match in matches_of(competition, round=1)] == ["D v A", "B v C"]


def test_a_random_draw_still_honours_a_hand_seed(cast):
    top, *rest = cast.players(16)
    orders = set()
    for _ in range(2):
        competition = cast.draft([top], seeding="random")
        for player in rest:
            registration.enter(cast.owner, competition, [player])
        drafts.publish_draw(cast.owner, competition)
        orders.add(tuple(entry.name for entry in competition.entries.order_by("seed")))
    assert [order[0] for order in orders] == ["P1", "P1"]


def test_the_first_entry_decides_between_players_and_pairs(cast):
    a, b, c = cast.players("ABC")
    assert cast.draft([[a, b]]).game_rules.partnerships
    assert cast.draft([a], preset="trinidad").game_rules.players == 2
    with pytest.raises(Invalid, match="is two players"):
        cast.draft([[a, b], c])
    with pytest.raises(Invalid, match="played by pairs"):
        cast.draft([a], preset="nine-card-don")


def test_entries_that_are_refused(cast):
    a, b, c = cast.players("ABC")
    competition = cast.draft([a])
    with pytest.raises(Conflict, match="at least 2"):
        drafts.publish_draw(cast.owner, competition)
    with pytest.raises(Conflict, match="A has already entered"):
        registration.enter(cast.owner, competition, [a])
    with pytest.raises(Conflict, match="already seed 1"):
        registration.enter(cast.owner, competition, [b], seed=1)
    with pytest.raises(Forbidden):
        registration.enter(cast.member, competition, [c])
    registration.enter(cast.member, competition, [cast.player_of(cast.member)])
    assert competition.entries.count() == 2


@pytest.mark.parametrize("games", [[1, 0], [3, 0], [2, 2], [2], [2, 0, 0]])
def test_an_impossible_score_is_refused(cast, games):
    (final,) = matches_of(cast.started(cast.players(2), best_of=3))
    with pytest.raises(Invalid):
        cast.enter(final, games)
    assert not Result.objects.exists()


def test_no_score_for_a_bye_or_an_undecided_match(cast):
    bye, _, final = matches_of(cast.started(cast.players(3)))
    with pytest.raises(Conflict, match="bye"):
        cast.enter(bye, [1, 0])
    with pytest.raises(Conflict, match="not yet known"):
        cast.enter(final, [1, 0])


class TestProcessing:
    def test_the_worker_advances_and_rates(self, cast):
        first, _, final = matches_of(cast.started(cast.players("ABCD")))
        entry.enter_result(cast.owner, first, Score(games=[0, 1]))
        assert (describe_match(final), cast.ratings()) == ("To be decided v To be decided", {})
        cast.tasks.run(times=2)
        assert (describe_match(final), cast.ratings()) == ("D v To be decided", {"A": 1482.5, "D": 1517.5})

    def test_the_sweep_finds_a_result_whose_task_was_lost(self, cast):
        competition = cast.started(cast.players("AB"))
        entry.enter_result(cast.owner, matches_of(competition)[0], Score(games=[1, 0]))
        cast.tasks.lose()
        cast.tasks.sweep()
        assert places(competition) == [(1, "A"), (2, "B")]

    def test_a_broker_that_is_down_loses_nothing(self, cast, monkeypatch):
        (final,) = matches_of(cast.started(cast.players("AB")))
        with monkeypatch.context() as patch:
            patch.setattr("allfours.celery.app.send_task", lambda *args, **kwargs: 1 / 0)
            entry.enter_result(cast.owner, final, Score(games=[1, 0]))
        cast.tasks.sweep()
        assert set(cast.ratings()) == {"A", "B"}

    def test_the_same_result_sent_twice_at_once_counts_once(self, cast):
        (final,) = matches_of(cast.started(cast.players("AB")))
        assert run_concurrently(*[lambda: entry.enter_result(cast.owner, final, Score(games=[1, 0]))] * 2) == [
            None,
            None,
        ]
        cast.tasks.run()
        assert (Result.objects.count(), len(rating_changes())) == (1, 2)

    def test_the_draw_sent_twice_at_once_is_made_once(self, cast):
        competition = cast.draft(cast.players(4))
        copies = [type(competition).objects.get(pk=competition.pk) for _ in range(2)]
        outcomes = run_concurrently(*(lambda copy=copy: drafts.publish_draw(cast.owner, copy) for copy in copies))
        assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Conflict", "NoneType"]
        assert Match.objects.count() == 3


class TestCorrections:
    @pytest.fixture
    def played(self, cast):
        """A beat D and B beat C; A beat B in the final."""
        competition = cast.started(cast.players("ABCD"), best_of=7)
        for match in matches_of(competition):
            cast.enter(match, [4, 1])
        return competition

    def test_a_winner_flipped_before_the_final(self, cast):
        first, second, final = matches_of(cast.started(cast.players("ABCD")))
        for match, games in ((first, [1, 0]), (second, [1, 0]), (first, [0, 1])):
            cast.enter(match, games)
        assert describe_match(final) == "D v B"
        assert cast.ratings() == {"A": 1482.5, "B": 1517.5, "C": 1482.5, "D": 1517.5}

    def test_a_score_corrected_after_the_final_changes_no_other_match(self, cast, played):
        first, _, final = matches_of(played)
        played_at = first.results.get().played_at
        cast.enter(first, [4, 2])
        assert [match.games for match in matches_of(played)] == [[4, 2], [4, 1], [4, 1]]
        assert (describe_match(final), first.results.get().played_at) == ("A v B", played_at)
        assert AuditEntry.objects.filter(
            action="result.corrected", before="4–1", after="4–2", actor=cast.owner
        ).exists()

    def test_a_winner_flipped_after_the_final_needs_a_choice(self, cast, played):
        first, _, final = matches_of(played)
        before = cast.ratings()
        with pytest.raises(ChoiceNeeded) as choice:
            cast.enter(first, [1, 4])
        assert choice.value.affected == [final.pk]
        assert (matches_of(played)[0].games, cast.ratings(), places(played)[0]) == ([4, 1], before, (1, "A"))

    def test_voiding_has_the_final_played_again_and_keeps_its_games_rated(self, cast, played):
        first, _, final = matches_of(played)
        cast.enter(first, [1, 4], later="void")
        played.refresh_from_db()
        assert (describe_match(final), matches_of(played)[2].games, played.state, played.champion) == (
            "D v B",
            None,
            "running",
            None,
        )
        assert sum(map(len, changes_by_result(final.results.all()).values())) == 2
        cast.enter(final, [4, 0])
        assert places(played)[:2] == [(1, "D"), (2, "B")]

    def test_letting_the_draw_stand(self, cast, played):
        first, _, final = matches_of(played)
        cast.enter(first, [1, 4], later="stand")
        assert (describe_match(final), matches_of(played)[0].winner.name, places(played)[0]) == ("A v B", "D", (1, "A"))
        cast.enter(first, [2, 4])
        assert describe_match(final) == "A v B"

    def test_a_scorer_cannot_make_that_choice(self, cast, played):
        with pytest.raises(Forbidden):
            entry.enter_result(cast.scorer, matches_of(played)[0], Score(games=[1, 4]), later="void")
        assert matches_of(played)[0].games == [4, 1]

    def test_clearing_unrates_a_result_and_reopens_its_match(self, cast):
        competition = cast.started(cast.players("AB"))
        cast.enter(matches_of(competition)[0], [1, 0])
        entry.clear_result(cast.owner, matches_of(competition)[0])
        cast.tasks.run()
        (final,) = matches_of(competition)
        assert (final.state, final.games, cast.ratings()) == ("ready", None, {})

    def test_a_form_filled_in_before_another_result_is_refused(self, cast):
        (final,) = matches_of(cast.started(cast.players("AB")))
        seen = match_fingerprint(final)
        entry.enter_result(cast.owner, final, Score(games=[1, 0]), seen=seen)
        with pytest.raises(Conflict, match="changed while"):
            entry.enter_result(cast.scorer, final, Score(games=[0, 1]), seen=seen)
