"""Tests "Find a game", and the offer to continue a game that is in play."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from core.errors import Conflict
from games.matchmaking import seeks
from games.models import Seek, Table
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import current_state, host_casual_table
from tests.support.concurrency import run_concurrently


@pytest.fixture
def wait(time_machine):
    """Stop the clock, and return a function that moves it on by some seconds."""
    time_machine.move_to(timezone.now(), tick=False)
    return lambda seconds: time_machine.shift(timedelta(seconds=seconds))


def seekers(names, preset="all-fours"):
    people = [Person(guest=name, guest_name=name) for name in names]
    for person in people:
        seeks.start(person, preset)
    return people


def names_at(table):
    return sorted(name.removesuffix(" (guest)") for name in current_state(table).names)


def test_people_who_want_the_same_game_are_seated_in_the_order_they_came(cast, wait):
    (other_game,), (a, b, c) = seekers("X", "pitch"), seekers("ABC")
    table = seeks.check(b).table
    assert (names_at(table), seeks.check(a).table, table.clock.turn_seconds) == (["A", "B"], table, 30)
    assert (seeks.check(c).table, seeks.check(other_game).table) == (None, None)
    for person in (a, b):
        seats.arrive(table.pk, person)
    assert current_state(table).table.state == "playing"


def test_people_who_ask_at_the_same_moment_each_get_one_seat(cast, wait):
    people = seekers("ABCDE")
    outcomes = run_concurrently(*(partial(seeks.check, person) for person in people * 2))
    assert all(isinstance(outcome, seeks.Progress) for outcome in outcomes), outcomes
    seated = [name for table in Table.objects.all() for name in names_at(table)]
    assert (len(seated), len(set(seated)), Seek.objects.filter(table=None).count()) == (4, 4, 1)


def test_someone_who_has_closed_the_page_is_passed_over_until_they_are_back(cast, wait):
    (silent,) = seekers("A")
    wait(6)
    hidden, present = seekers("BC")
    seeks.step_away(hidden)
    assert (seeks.check(present).table, seeks.count_waiting(silent)) == (None, [("all-fours", 1)])
    assert names_at(seeks.check(silent).table) == ["A", "C"]


def test_nobody_is_stranded_by_someone_who_never_comes_to_the_table(cast, wait):
    a, b = seekers("AB")
    table = seeks.check(a).table
    seats.arrive(table.pk, b)
    seats.seat_bots(table.pk, b)
    assert (current_state(table).table.state, seeks.check(a).table) == ("playing", None)

    (c,) = seekers("C")
    table = seeks.check(c).table
    seats.arrive(table.pk, c)
    wait(61)
    cast.tasks.call("matchmaking.sweep", ())
    assert (names_at(table), Seek.objects.count()) == (["C", "Empty seat"], 0)


def test_giving_up_just_after_a_table_was_found_frees_the_seat(cast, wait):
    a, b = seekers("AB")
    table = seeks.check(a).table
    seeks.cancel(b)
    assert names_at(table) == ["A", "Empty seat"]
    seeks.cancel(a)
    assert current_state(table).table.state == "closed"


def test_bots_are_offered_after_a_wait_and_fill_only_the_empty_seats(cast, wait):
    a, b = seekers("AB", "trinidad")
    assert seeks.check(a) == ("trinidad", 2, 4, False, None)
    wait(15)
    seeks.start(b, "trinidad")
    assert seeks.check(b).offers_bots
    seeks.check(a)
    table = seeks.check(b, with_bots=True).table
    assert (names_at(table), seeks.check(a).table) == (["A", "B", "Max (bot)", "Pip (bot)"], table)


def test_people_keep_their_place_while_the_site_is_full(cast, wait, settings):
    a, _ = seekers("AB")
    settings.MAX_TABLES = 0
    with pytest.raises(Conflict, match="Every table is in use"):
        seeks.check(a)
    settings.MAX_TABLES = 10
    assert names_at(seeks.check(a).table) == ["A", "B"]


def test_a_guest_is_asked_for_a_name_and_needs_an_account_on_a_site_by_invitation(cast, settings):
    guest = cast.browser(None)
    asked = guest.post("/play/find/", {"preset": "pitch"}).text
    assert ("Your name" in asked, 'value="pitch" selected' in asked, 'class="error"' in asked) == (True, True, False)
    assert guest.post("/play/find/", {"preset": "poker", "name": "Ann"}).status_code == 200
    assert guest.post("/play/find/", {"preset": "pitch", "name": "Ann"}).url == "/play/waiting/"
    assert guest.post("/play/find/", {"preset": "yorkshire"}).url == "/play/waiting/"
    assert list(Seek.objects.values_list("preset", "guest_name")) == [("yorkshire", "Ann")]
    settings.SIGNUP = "invite"
    assert guest.post("/play/find/", {"preset": "pitch"}).status_code == 403


def test_a_game_in_play_can_be_continued_from_the_front_page_and_the_lobby(cast):
    guest, member = cast.browser(None), cast.browser(cast.member)
    host_casual_table(cast.member, ["open"])
    for browser in (guest, member):
        assert [">Continue<" in browser.get(path).text for path in ("/", "/lobby/")] == [False, False]
        link = f'href="{browser.post("/play/now/").url}">Continue<'
        assert [link in browser.get(path).text for path in ("/", "/lobby/")] == [True, True]
    assert ">Continue<" not in cast.browser(None).get("/").text
