"""Tests hints, reviews, and how long a bot may think."""

from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

import engine
import engine.bots
from core.errors import Conflict, Forbidden, RateLimited
from games import rate_limits
from games.coach import hints, reviews
from games.models import Game, Review, Table
from games.play import bot_turns, endings, moves
from games.play.participants import Person
from games.tables import seats
from tests.engine.positions import deck
from tests.games.scenes import (
    current_state,
    divert_broadcasts,
    frame_seen_by,
    host_casual_table,
    seated_match,
    sit,
    stack_deck,
)
from tournaments.models import Club
from tournaments.pairing.clocks import DEFAULT_CLOCK


@pytest.fixture
def published(monkeypatch):
    sent = []
    divert_broadcasts(monkeypatch, sent.append)
    monkeypatch.setattr(hints, "broadcast", lambda group, message: sent.append(message))
    return sent


def test_a_hint_is_for_the_seat_that_asked_and_is_announced_to_the_others(cast, two_people, published):
    table, to_act, other = two_people
    frame = frame_seen_by(to_act, table)
    assert "hint" in frame["you"]["may"]
    with pytest.raises(Conflict, match="your turn"):
        hints.request_hint(table.pk, Person(other), frame["move"])
    with pytest.raises(moves.StaleMove):
        hints.request_hint(table.pk, Person(to_act), frame["move"] - 1)
    with pytest.raises(Forbidden):
        hints.request_hint(table.pk, Person(cast.outsider), frame["move"])

    hints.request_hint(table.pk, Person(to_act), frame["move"])
    cast.tasks.run(times=2)
    notice, hint, again = published
    assert f"{to_act} takes a hint" in notice["shared"]
    assert hint == again
    assert (hint["for"] in Person(to_act).keys, hint["for"] in Person(other).keys) == (True, False)
    assert hint["hint"]["actions"][0] in frame["you"]["legal"]


def test_a_hint_for_a_move_already_made_is_dropped(cast, two_people, published):
    table, to_act, _ = two_people
    hints.request_hint(table.pk, Person(to_act), 1)
    moves.make_move(table.pk, 1, "beg", Person(to_act))
    cast.tasks.run()
    assert {message["type"] for message in published} == {"table.changed"}


@pytest.mark.parametrize("kind", ["rated match", "unrated match", "rated casual game"])
def test_there_are_no_hints_in_a_match_or_a_rated_game(cast, kind):
    if kind.endswith("match"):
        _, table = seated_match(cast, rated=kind == "rated match")
    else:
        cast.player_of(cast.owner)
        table = host_casual_table(
            cast.owner, [cast.player_of(cast.member)], club=cast.club, rated=True, clock=DEFAULT_CLOCK
        )
        seats.arrive(table.pk, Person(cast.member))
    cast.tasks.run()
    user = current_state(table).to_act.user
    assert "hint" not in frame_seen_by(user, table)["you"]["may"]
    with pytest.raises(Forbidden, match="no hints"):
        hints.request_hint(table.pk, Person(user), 1)


@pytest.fixture
def review_url(cast, monkeypatch):
    """Return the URL of the review of a game in which the owner threw the Jack away and then resigned."""
    stack_deck(monkeypatch, deck(["JH 3H TD 4D 2C 3C", "AH AD 9H 2S 3S 4S"], "8H"), dealer=0)
    rules = engine.preset("all-fours", take_turn_up=False, target=4)
    table = host_casual_table(cast.owner, ["open"], rules=rules, club=cast.club)
    sit(table, cast.member, 1)
    cast.tasks.run()
    url = f"{table.get_absolute_url()}games/1/review/"
    assert cast.browser(cast.owner).post(url).status_code == 404
    for move, (user, action) in enumerate(
        [(cast.member, "stand"), (cast.member, "play AH"), (cast.owner, "play JH")], 1
    ):
        moves.make_move(table.pk, move, action, Person(user))
    endings.resign(table.pk, Person(cast.owner), 1)
    cast.tasks.run()
    return url


def test_a_review_can_be_requested_awaited_and_read(cast, review_url):
    browser = cast.browser(cast.owner)
    assert "Review this game" in browser.get(review_url).text
    assert not Review.objects.exists()
    assert "<progress" in browser.post(review_url, follow=True).text
    browser.post(review_url)
    assert browser.get(f"{review_url}progress/").json() == {"state": "waiting", "progress": 0}

    cast.tasks.run(times=2)
    assert browser.get(f"{review_url}progress/").json() == {"state": "done", "progress": 1}
    page = browser.get(review_url)
    assert "Better to play the 3♥ than to play the J♥" in page.text
    assert 'games/1/#1.2"' in page.text
    assert "was not played out" in page.text
    for side in page.context["report"].sides:
        assert side.began + sum(side.causes) == side.ended
    assert "Owner" not in str(Review.objects.get().findings)
    assert cast.browser(cast.member).get(review_url).context["report"].players[0].name == "Member"

    Club.objects.update(is_public=False)
    assert cast.browser(cast.outsider).get(review_url).status_code == 404


def test_a_replay_has_the_coachs_advice_before_a_mistake_once_there_is_a_review(cast, review_url):
    def advice():
        steps = cast.browser(None).get(review_url.replace("review/", "hands/1.json")).json()["steps"]
        return {at: step["advice"] for at, step in enumerate(steps) if "advice" in step}

    cast.browser(None).post(review_url)
    assert advice() == {}
    cast.tasks.run()
    assert advice()[2] == {"action": "play 3H", "text": "Coach: Owner should play the 3♥"}
    assert 3 not in advice()


def test_the_sweep_finds_a_review_whose_task_was_lost_or_whose_worker_died(cast, review_url):
    cast.browser(None).post(review_url)
    cast.tasks.lose()
    Review.objects.update(state="working")
    cast.tasks.sweep()
    assert Review.objects.get().state == "working"
    Review.objects.update(touched_at=timezone.now() - timedelta(minutes=1))
    cast.tasks.sweep()
    assert Review.objects.get().state == "done"


def test_reviews_run_one_at_a_time_on_their_own_queue(cast, review_url):
    first = Game.objects.get()
    second = Game.objects.create(table=first.table, number=2, start=first.start, winner=0)
    reviews.request_review(second, "someone")
    Review.objects.update(state="working")
    assert "1 other game was ahead" in cast.browser(None).post(review_url, follow=True).text
    cast.tasks.run()
    assert first.review.state == "waiting"

    queues = [settings.CELERY_TASK_ROUTES[task]["queue"] for task in ("games.review", "games.take_turn")]
    assert queues == ["reviews", "bots"]


def test_a_failed_review_says_so_and_can_be_tried_again(cast, review_url, monkeypatch):
    browser = cast.browser(cast.owner)
    browser.post(review_url)
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):  # noqa: PT012
        broken.setattr(reviews.coach, "review", lambda *_, **__: 1 / 0)
        cast.tasks.run()
    assert "could not finish" in browser.get(review_url).text
    browser.post(review_url)
    cast.tasks.run()
    assert "Chance of winning" in browser.get(review_url).text


def test_reviews_have_limits(cast, review_url, monkeypatch):
    game = Game.objects.get()
    for limit, refusal in (("MAX_MOVES", "too long"), ("MAX_WAITING", "too many")):
        with monkeypatch.context() as lowered:
            lowered.setattr(reviews, limit, 0)
            with pytest.raises(Conflict, match=refusal):
                reviews.request_review(game, "someone")
    for _ in range(rate_limits.REVIEWS.times):
        rate_limits.REVIEWS.spend("someone")
    with pytest.raises(RateLimited):
        reviews.request_review(game, "someone")
    assert not Review.objects.exists()


@pytest.mark.parametrize(
    ("waited", "level", "seconds"), [(0, "strong", 0.05), (0.5, "strong", 0.01), (3, "club", None)]
)
def test_a_bot_thinks_less_when_its_turn_has_waited(cast, monkeypatch, time_machine, waited, level, seconds):
    stack_deck(monkeypatch, engine.PACK, dealer=0)
    table = host_casual_table(cast.owner, ["strong"])
    cast.tasks.call(*cast.tasks.waiting.popleft()[:2])
    time_machine.move_to(Table.objects.get().due_at + timedelta(seconds=waited), tick=False)
    made, create = [], engine.bots.create
    monkeypatch.setattr(
        engine.bots, "create", lambda *args, **options: made.append(create(*args, **options)) or made[0]
    )

    sitting = current_state(table)
    assert bot_turns.choose_action(sitting, sitting.to_act, "strong") in ("stand", "beg")
    assert type(made[0]) is type(create(level))
    assert seconds is None or made[0].seconds == pytest.approx(seconds)
