"""Tests of making moves, of what frames reveal, of pacing, and of playing a match at a table."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

import engine
import engine.bots
from core.errors import Conflict, Forbidden, Invalid
from games.history import records
from games.models import Game, Move, Table
from games.play import frames, moves
from games.play.participants import Person
from games.tables import links, seats
from tests.games.scenes import current_state, divert_broadcasts, host_casual_table, make_overdue, play_game, sit
from tests.support.card_leaks import cards_in, hidden_from
from tests.support.cast import describe_match, matches_of
from tests.support.concurrency import run_concurrently
from tournaments.competitions.matches import online_matches
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.results import entry
from tournaments.results.match_score import Score

#: These parts of a frame name the off card and the Jokers to explain the rules, and say nothing of who holds them.
RULES_TEXT = re.compile(r'are trumps, with the ..|"help":"[^"]*"')


class TestMoves:
    def test_a_bad_move_gets_a_reason_and_changes_nothing(self, cast, two_people):
        table, to_act, other = two_people
        before = list(Table.objects.values()), list(Move.objects.values())
        for user, seen, action, refusal, reason in [
            (to_act, 1, "run", Invalid, "It is time to stand or beg"),
            (to_act, 1, "fold\0", Invalid, "not an action"),
            (to_act, 0, "beg", moves.StaleMove, "moved on"),
            (other, 1, "beg", Conflict, "’s turn"),
            (None, 1, "beg", moves.StaleMove, "is playing this turn"),
            (cast.outsider, 1, "beg", Forbidden, "do not have a seat"),
        ]:
            with pytest.raises(refusal, match=reason):
                moves.make_move(table.pk, seen, action, user and Person(user))
        assert (list(Table.objects.values()), list(Move.objects.values())) == before

    def test_a_move_sent_twice_at_once_is_made_once(self, two_people):
        table, to_act, _ = two_people
        outcomes = run_concurrently(*[lambda: moves.make_move(table.pk, 1, "beg", Person(to_act))] * 2)
        assert sorted(type(outcome).__name__ for outcome in outcomes) == ["NoneType", "StaleMove"]
        assert list(Move.objects.values_list("made_by", "user")) == [("site", None), ("account", to_act.pk)]

    def test_the_stored_moves_replay_and_only_a_finished_game_can_be_downloaded(self, cast, two_people):
        table, url = two_people[0], f"{two_people[0].get_absolute_url()}games/1.json"
        assert cast.browser(cast.owner).get(url).status_code == 404
        finished = play_game(cast, table)
        replayed = engine.replay(cast.browser(None).get(url).json())
        assert (replayed.view(0), replayed.winner) == (finished.view(0), Game.objects.get().winner)
        assert len(replayed.hands) > len(finished.hands) == 1


@pytest.mark.parametrize("name", engine.PRESETS)
def test_no_frame_holds_a_card_that_its_reader_may_not_know(cast, monkeypatch, name):
    sent, rules = [], engine.preset(name, target=30 if engine.preset(name).scoring == "pegging" else 5)
    divert_broadcasts(monkeypatch, lambda message: sent.append((message, current_state(Table.objects.get()))))
    table = host_casual_table(cast.owner, ["open", "easy", "club"][: rules.players - 1], name, rules)
    sit(table, cast.member, 1)
    play_game(cast, table)

    for message, state in sent:
        hand = state.game.hand
        for user, seat in ((cast.owner, 0), (cast.member, 1), (cast.outsider, None)):
            named = cards_in(RULES_TEXT.sub("", frames.render_frame(message, Person(user))))
            if hand is None:
                assert not named
                continue
            assert not named & hidden_from(seat, hand)
            assert seat is None or named >= set(hand.held[seat])


class TestPace:
    def pauses(self, cast):
        """Run the next six bot moves or deals, and return the countdown of each."""
        seen = []
        while len(seen) < 6 and cast.tasks.waiting:
            name, arguments, countdown = cast.tasks.waiting.popleft()
            if name == "games.take_turn":
                seen.append(countdown)
                moves.deal_or_move_bot(*arguments)
        return seen

    def test_bots_alone_do_not_pause_until_someone_watches(self, cast):
        cast.started(cast.players(2, bot="club"), online=True)
        cast.tasks.run(only=["games.open_tables", "games.sync_tables"])
        assert self.pauses(cast) == [None] * 6
        Table.objects.update(watched_until=timezone.now() + timedelta(minutes=1))
        assert all(self.pauses(cast)[1:])

    def test_the_count_waits_until_everyone_seated_is_ready(self, cast, two_people):
        table = two_people[0]
        while (state := current_state(table)).game.to_act is not None:
            user = state.seats[state.game.to_act].user
            moves.make_move(table.pk, state.table.move_number, str(state.game.legal_actions()[0]), Person(user))
        for user, countdowns in ((cast.owner, [20]), (cast.member, [20, None])):
            seats.ask_for_next_deal(table.pk, Person(user), state.table.move_number)
            assert [countdown for *_, countdown in cast.tasks.waiting] == countdowns
        cast.tasks.run()
        assert current_state(table).table.move_number == state.table.move_number + 1


class TestMatches:
    def test_players_get_a_play_link_and_a_bye_gets_no_table(self, cast):
        cast.started([*cast.players("AB"), cast.player_of(cast.member)], online=True)
        cast.tasks.run(times=2)
        assert [(link.title, link.players) for link in links.user_links(cast.member)] == [
            ("Cup · Semi-final", "B v Member")
        ]
        assert (Table.objects.count(), links.user_links(cast.owner)) == (1, [])
        with pytest.raises(Conflict, match="kept for B"):
            seats.sit(Table.objects.get().pk, Person(cast.scorer), 0)

    def test_the_next_game_waits_for_the_last_to_be_processed(self, cast, online_match):
        match, table = online_match
        play_game(cast, table)
        cast.tasks.run(only=["games.sync_tables", "games.take_turn"])
        assert (Game.objects.count(), current_state(table).table.state) == (1, "scoring")
        cast.tasks.run()
        first, second = (game.start["dealer"] for game in Game.objects.all())
        assert (second, sum(matches_of(match.stage.competition)[0].games)) == (1 - first, 1)

    def test_a_match_is_played_to_its_end_and_each_game_is_rated(self, cast, online_match):
        match, table = online_match
        while current_state(table).table.state != "closed":
            play_game(cast, table)
            cast.tasks.run(times=2)
        (match,) = matches_of(match.stage.competition)
        assert (max(match.games), current_state(table).table.closing_note) == (2, f"The match goes to {match.winner}.")
        assert cast.member.players.get().ratings.get().games == sum(match.games) == Game.objects.count()
        for game in Game.objects.all():
            assert [side.points for side in game.result.sides.all()] == list(
                engine.replay(records.build_record(game)).scores
            )

    def test_a_paper_result_closes_the_table_and_replaces_its_games(self, cast, online_match):
        match, table = online_match
        play_game(cast, table)
        cast.tasks.run()
        cast.enter(match, [2, 1])
        cast.tasks.run()
        assert current_state(table).table.state == "closed"
        assert (cast.member.players.get().ratings.get().games, cast.ratings()["Member"]) == (3, 1515.91)

    def test_a_game_that_ends_after_the_match_is_decided_is_only_a_record(self, cast, online_match):
        match, table = online_match
        entry.enter_result(cast.owner, match, Score(games=[2, 0]))
        play_game(cast, table)
        cast.tasks.run()
        assert Game.objects.get().result.status == "record-only"
        assert (matches_of(match.stage.competition)[0].games, cast.ratings()["Member"]) == ([2, 0], 1533.33)

    def test_a_correction_reaches_a_final_in_play(self, cast):
        field = [cast.player_of(cast.member), *cast.players("BCD", bot="easy")]
        first, second, final = matches_of(cast.started(field))
        online_matches.set_online(cast.owner, final, True)
        cast.enter(first, [1, 0])
        cast.enter(second, [1, 0])
        cast.tasks.run()
        seats.arrive(Table.objects.get().pk, Person(cast.member))
        cast.tasks.run()
        with pytest.raises(ChoiceNeeded):
            cast.enter(second, [0, 1])
        cast.enter(second, [0, 1], later="void")
        cast.tasks.run()
        assert [table.state for table in Table.objects.all()] == ["closed", "waiting"]
        assert describe_match(final) == links.user_links(cast.member)[0].players == "Member v C"

    def test_moving_a_match_to_paper_and_back_keeps_its_score(self, cast, online_match):
        match, table = online_match
        play_game(cast, table)
        for online in (False, True):
            online_matches.set_online(cast.owner, match, online, interrupt=True)
            cast.tasks.run()
        old, new = Table.objects.all()
        assert (old.state, new.state, sum(new.games_won)) == ("closed", "waiting", 1)

    def test_the_sweep_alone_finishes_a_knockout_when_every_task_is_lost(self, cast):
        competition = cast.started(cast.players(3, bot="club"), online=True, best_of=3, house_rules={"target": 1})
        for _ in range(1000):
            cast.tasks.lose()
            make_overdue()
            cast.tasks.waiting.extend((task, (), None) for task in ("results.sweep", "games.sweep"))
            cast.tasks.run(only=["results.sweep", "games.sweep", "games.open_tables"])
            if not (found := list(cast.tasks.waiting)):
                break
            for name, arguments, _ in found:
                cast.tasks.call(name, arguments)
        competition.refresh_from_db()
        assert (competition.state, Table.objects.exclude(state="closed").count()) == ("finished", 0)
