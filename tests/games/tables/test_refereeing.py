"""Tests resigning, and an organiser's powers at a table."""

import pytest

import engine
from core.errors import Conflict, Forbidden
from games.models import Game, Table
from games.play import endings, moves
from games.play.participants import Person
from games.tables import refereeing, seats
from tests.games.scenes import SHORT, current_state, frame_seen_by, host_casual_table, move, play_game, seated_match
from tests.support.cast import matches_of
from tests.support.concurrency import run_concurrently
from tests.support.rating_changes import rating_changes
from tournaments.models import Result


@pytest.fixture
def dealt(cast):
    match, table = seated_match(cast, best_of=3)
    cast.tasks.run()
    return match, table


def score_of(match):
    return matches_of(match.stage.competition)[0].games


class TestResigning:
    def test_resigning_loses_one_rated_game_however_often_it_is_sent(self, cast, dealt):
        match, table = dealt
        run_concurrently(*[lambda: endings.resign(table.pk, Person(cast.member), 1)] * 2)
        assert frame_seen_by(cast.scorer, table)["outcome"] == "Scorer wins the game by resignation"
        assert (
            frame_seen_by(cast.member, table)["you"]["legal"] == frame_seen_by(cast.scorer, table)["you"]["legal"] == []
        )
        cast.tasks.run()
        with pytest.raises(Conflict, match="not in play"):
            endings.resign(table.pk, Person(cast.member), 1)
        assert (score_of(match), cast.ratings()["Member"]) == ([0, 1], 1482.5)
        assert (frame_seen_by(None, table)["game"], current_state(table).game.scores, current_state(table).in_game) == (
            2,
            (0, 0),
            True,
        )

    def test_a_partner_must_agree_and_the_other_side_hears_nothing_until_then(self, cast):
        _, table = seated_match(cast, pairs=True)
        cast.tasks.run()
        before = frame_seen_by(cast.scorer, table)
        endings.resign(table.pk, Person(cast.member), 1)
        after = frame_seen_by(cast.scorer, table)
        assert {name for name in after if after[name] != before[name]} <= {"revision", "seconds_left"}
        assert frame_seen_by(cast.owner, table)["you"]["resigning"] == frame_seen_by(cast.member, table)["you"]["seat"]
        endings.decline_resignation(table.pk, Person(cast.owner))
        endings.resign(table.pk, Person(cast.owner), 1)
        assert current_state(table).in_game
        endings.resign(table.pk, Person(cast.member), 1)
        assert Game.objects.get().winner == 1

    def test_a_bot_partner_agrees(self, cast):
        table = host_casual_table(cast.owner, ["easy"] * 3, "partnership")
        cast.tasks.run()
        endings.resign(table.pk, Person(cast.owner), 1)
        assert (current_state(table).table.state, Game.objects.get().winner) == ("closed", 1)

    def test_among_three_the_leader_of_the_rest_wins(self, cast):
        rules = engine.preset("pitch", players=3)
        table = host_casual_table(cast.owner, ["easy"] * 2, "pitch", rules)
        cast.tasks.run()
        Table.objects.update(position=current_state(table).table.position | {"scores": [9, 2, 5]})
        endings.resign(table.pk, Person(cast.owner), 1)
        assert Game.objects.get().winner == 2


class TestOrganisers:
    def test_nobody_moves_at_a_paused_table_not_even_a_bot(self, cast):
        table = host_casual_table(cast.member, ["club"], club=cast.club)
        refereeing.set_paused(cast.organiser, table, True)
        cast.tasks.sweep()
        with pytest.raises(moves.StaleMove, match="paused"):
            moves.make_move(table.pk, 0, "beg", Person(cast.member))
        assert current_state(table).table.move_number == 0
        refereeing.set_paused(cast.organiser, table, False)
        assert play_game(cast, table).winner is not None

    def test_an_awarded_game_counts_in_the_match_and_moves_no_rating(self, cast, dealt):
        match, table = dealt
        form = {"do": "award", "game": 1, "side": 0}
        for _ in range(2):
            page = cast.browser(cast.organiser).post(f"{table.get_absolute_url()}referee/", form, follow=True)
            cast.tasks.run()
        assert b"That game is not in play." in page.content
        assert (score_of(match), len(rating_changes())) == ([1, 0], 0)
        assert cast.club.audit_entries.filter(action="table.awarded").get().in_words.summary.endswith("to Member")

    def test_a_substitute_takes_over_the_cards_and_stays_for_the_match(self, cast):
        match, table = seated_match(cast, best_of=5, house_rules=SHORT)
        cast.tasks.run()
        move(table)
        cards, newcomer = frame_seen_by(cast.member, table)["you"]["cards"], cast.player_of(cast.owner)
        refereeing.seat_substitute(cast.organiser, table, 0, newcomer.pk)
        assert (frame_seen_by(cast.member, table)["you"], current_state(table).table.deadline) == (None, None)
        seats.arrive(table.pk, Person(cast.member))
        assert not current_state(table).is_running
        seats.arrive(table.pk, Person(cast.owner))
        assert frame_seen_by(cast.owner, table)["you"]["cards"] == cards

        for _ in range(2):
            play_game(cast, table)
            cast.tasks.run()
        assert [result.rated for result in Result.objects.all()] == [False, True]
        assert (sum(score_of(match)), Table.objects.count(), set(cast.ratings())) == (2, 1, {"Owner", "Scorer"})

    def test_a_substitute_must_be_free_to_play_for_that_side(self, cast):
        rival, spare = cast.player_of(cast.owner), cast.players(["Spare"], bot="easy")[0]
        field = [cast.player_of(cast.member), cast.player_of(cast.scorer), *cast.players("A"), rival]
        cast.started([field[0], field[2], field[3], field[1]], online=True)
        cast.players(["No account"])
        cast.tasks.run()
        table = Table.objects.get(seats__player=field[0])
        assert list(refereeing.eligible_substitutes(table, current_state(table).seats[0])) == [spare]
        with pytest.raises(Conflict, match="cannot take that seat"):
            refereeing.seat_substitute(cast.organiser, table, 0, rival.pk)

    def test_only_an_organiser_may_referee_and_only_a_casual_table_can_be_closed(self, cast, dealt):
        _, table = dealt
        for user in (cast.member, cast.scorer, cast.outsider):
            with pytest.raises(Forbidden):
                refereeing.award_game(user, table, 1, 0)
        with pytest.raises(Conflict, match="result is entered"):
            refereeing.close_table(cast.organiser, table)
        friendly = host_casual_table(cast.member, ["open"], club=cast.club)
        refereeing.close_table(cast.organiser, friendly)
        assert [table.state for table in Table.objects.all()] == ["playing", "closed"]
