"""Tests of lessons at their tables."""

import pytest

import engine
from core.errors import Conflict
from games.fairness import jack_counts
from games.models import Outing, Table
from games.play import moves, participants
from games.play.participants import Person
from games.tables import casual, seats
from tests.games.scenes import current_state, frame_seen_by
from tournaments.models import Result


class Learner:
    def __init__(self, cast, user=None):
        self.cast, self.user, self.browser = cast, user, cast.browser(user)

    def post(self, path, **fields):
        """Submit a form that leads to a table, and open that table."""
        self.table = Table.objects.get(code=self.browser.post(path, fields)["Location"].split("/")[2])
        self.person = participants.from_session(self.user, self.browser.session)
        seats.arrive(self.table.pk, self.person)
        self.cast.tasks.run(["games.take_turn"])
        return self.table

    @property
    def frame(self):
        return frame_seen_by(self.person, self.table)

    def act(self, action):
        moves.make_move(self.table.pk, self.frame["move"], action, self.person)
        self.cast.tasks.run(["games.take_turn"])

    def finish_hand(self):
        while actions := self.frame["you"]["lesson"]["actions"]:
            self.act(actions[0])
        seats.ask_for_next_deal(self.table.pk, self.person, self.frame["move"])
        self.cast.tasks.run(["games.take_turn"])


def test_a_lesson_is_played_to_its_end_and_counts_for_nothing(cast):
    learner = Learner(cast, cast.member)
    table = learner.post("/learn/", preset="pitch")
    for _ in range(4):
        learner.finish_hand()
    frame = learner.frame
    assert (frame["state"], [side["score"] for side in frame["sides"]], frame["you"]["may"]) == ("closed", [11, -1], [])
    jack_counts.count_ended_games()
    assert (jack_counts.compare_with_odds(), Result.objects.count()) == ([], 0)
    assert not Outing.objects.exclude(player=None).exists()
    with pytest.raises(Conflict, match="no rematch"):
        casual.open_rematch(table.pk, learner.person)

    learner.post("/learn/again/", table=table.code)
    assert (learner.frame["hand"], learner.frame["you"]["lesson"]["title"]) == (4, "Setting the bidder")


def test_a_guest_who_strays_can_start_the_hand_again_at_the_same_score(cast):
    learner = Learner(cast)
    first = learner.post("/learn/")
    assert learner.post("/learn/") == first
    assert frame_seen_by(None, first)["you"] is None
    learner.finish_hand()
    before = learner.frame
    learner.act("leave")
    assert learner.frame["you"]["lesson"]["on_script"] is False

    assert cast.browser(cast.member).post("/learn/again/", {"table": first.code}).status_code == 422
    second = learner.post("/learn/again/", table=first.code)
    assert learner.post("/learn/again/", table=first.code) == second != first
    assert current_state(first).table.state == "closed"
    assert [learner.frame[name] for name in ("you", "sides", "hand")] == [before["you"], before["sides"], 2]
    learner.finish_hand()
    assert (learner.frame["you"]["lesson"]["title"], learner.frame["sides"][0]["score"]) == ("Begging", 6)


def test_the_game_after_a_lesson_is_an_ordinary_one_against_the_easy_bot(cast):
    learner = Learner(cast)
    learner.post("/learn/", preset="trinidad")
    state = current_state(learner.post("/learn/game/", preset="trinidad"))
    assert [seat.bot for seat in state.seats] == ["", "easy", "club", "easy"]
    assert (state.game.rules, learner.frame["you"]["lesson"]) == (engine.preset("trinidad"), None)
    assert casual.play_against_bots(learner.person, "trinidad") == state.table


def test_lessons_are_offered_only_to_those_who_may_start_a_game(cast, settings):
    visitor = cast.browser(None)
    assert visitor.post("/learn/", {"preset": "don"}).status_code == 422
    pages = ("/", "/rules/", "/rules/trinidad/", "/learn/")
    assert all('name="preset" value="trinidad"' in visitor.get(page).text for page in pages)
    settings.SIGNUP = "invite"
    assert not any('name="preset"' in visitor.get(page).text for page in pages)
    visitor.post("/learn/")
    assert not Table.objects.exists()
    assert Learner(cast, cast.member).post("/learn/").seats.filter(Person(cast.member).rows).exists()
