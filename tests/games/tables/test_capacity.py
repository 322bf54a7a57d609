"""Tests that a full site opens no new table, says so, and keeps the tables that it has."""

import pytest
from django.utils import timezone

from games.models import Table
from games.play.participants import Person
from games.play.table_state import open_tables
from games.tables import capacity, casual, seats
from tests.games.scenes import SHORT, current_state, host_casual_table, move, play_game, sit
from tests.support.cast import matches_of
from tournaments.competitions.matches import online_matches


def page(cast, user, path):
    return cast.browser(user).get(path).content.decode()


def test_casual_games_are_refused_before_the_last_fifth_and_running_ones_go_on(cast, settings, two_people):
    settings.MAX_TABLES = 5
    browser = cast.browser(cast.scorer)
    own = browser.post("/play/now/", {"preset": "pitch"}).url
    waiting = host_casual_table(cast.owner, ["open"])
    host_casual_table(cast.owner, ["easy"])
    assert "The site is full" not in page(cast, None, "/lobby/")
    last = host_casual_table(cast.owner, ["easy"])
    assert "The site is full" in page(cast, None, "/lobby/")

    refused = browser.post("/play/now/", {"preset": "all-fours"})
    assert (refused.status_code, b"<h1>The site is full</h1>" in refused.content) == (409, True)
    form = browser.post("/play/", {"preset": "all-fours", "layout": "2"}).context["form"]
    assert "Try again in a few minutes" in form.non_field_errors()[0]
    assert Table.objects.count() == 5

    assert browser.post("/play/now/", {"preset": "pitch"}).url == own
    move(two_people[0])
    sit(waiting, cast.member, 1)
    assert current_state(waiting).table.state == "waiting"
    seats.leave(last.pk, Person(cast.owner))
    seats.arrive(waiting.pk, Person(cast.member))  # as every heartbeat at a waiting table does
    assert current_state(waiting).table.state == "playing"
    cast.started([cast.player_of(cast.member), cast.player_of(cast.scorer)], online=True)
    cast.tasks.run(["games.open_tables", "games.sync_tables"])
    assert open_tables().count() == 5


def test_one_address_has_only_a_share_of_the_site_and_its_waiting_tables_keep_no_game_out(cast, settings):
    def post(path, address="192.0.2.1", **form):
        return cast.browser(None).post(path, form, REMOTE_ADDR=address)

    settings.MAX_TABLES = 6
    waiting = [post("/play/", preset="all-fours", layout="2", seat_1="open") for _ in range(5)]
    assert [each.status_code for each in waiting] == [302, 302, 302, 200, 200]
    assert b"Your network has too many tables open" in waiting[-1].content
    assert capacity.count_free_tables() == 6

    assert [post("/play/now/").status_code for _ in range(4)] == [302, 302, 302, 409]
    assert post("/play/now/", "192.0.2.2").status_code == 302

    table = Table.objects.last()
    assert "192.0.2" not in table.origin
    seats.leave(table.pk, Person(guest=table.seats.first().guest))
    assert current_state(table).table.origin == ""


def test_a_rematch_needs_room_too(cast, settings, two_people):
    settings.MAX_TABLES = 1
    play_game(cast, table := two_people[0])
    other = host_casual_table(cast.scorer, ["easy"])
    with pytest.raises(capacity.SiteFull):
        casual.open_rematch(table.pk, Person(cast.owner))
    seats.leave(other.pk, Person(cast.scorer))
    assert casual.open_rematch(table.pk, Person(cast.owner))


def test_a_quiet_table_leaves_room_unless_someone_is_waiting_at_it(cast, settings, two_people):
    settings.MAX_TABLES = 1
    assert capacity.count_free_tables() == 0
    Table.objects.update(changed_at=timezone.now() - capacity.IDLE_AFTER)
    assert capacity.count_free_tables() == 1
    Table.objects.update(watched_until=timezone.now() + capacity.IDLE_AFTER)
    assert capacity.count_free_tables() == 0


def test_matches_wait_their_turn_and_say_so(cast, settings, two_people):
    settings.MAX_TABLES = 1
    first = cast.started([cast.player_of(cast.member), cast.player_of(cast.scorer)], online=True, name="First")
    cast.tasks.run(["games.open_tables", "games.sync_tables"])
    second = cast.started([cast.player_of(cast.owner), cast.player_of(cast.organiser)], online=True, name="Second")
    cast.tasks.run(["games.open_tables", "games.sync_tables"])
    (match,), api = matches_of(first), cast.api(cast.member)

    assert (Table.objects.count(), match.state) == (1, "ready")
    assert api.ok("GET", f"/competitions/{first.pk}/matches")["items"][0]["waiting_for_table"] is True
    assert "1 match is waiting for a table" in page(cast, None, first.get_absolute_url())
    assert "this match is waiting for a table" in page(cast, None, match.get_absolute_url())
    assert "number 1 in the queue" in page(cast, cast.member, "/")
    assert "number 2 in the queue" in page(cast, cast.owner, "/")
    assert "in the queue" not in page(cast, cast.outsider, "/")
    cast.tasks.call("games.sweep", ())
    assert not cast.tasks.waiting, "a match that must go on waiting costs no task"

    play_game(cast, two_people[0])
    with pytest.raises(capacity.SiteFull):
        host_casual_table(cast.owner, ["open"])
    cast.tasks.call("games.sync_tables", (matches_of(second)[0].pk,))
    assert not open_tables()
    cast.tasks.sweep()
    assert [table.match for table in open_tables()] == [match]
    assert api.ok("GET", f"/competitions/{first.pk}/matches")["items"][0]["waiting_for_table"] is False
    assert "number 1 in the queue" in page(cast, cast.owner, "/")


def test_a_match_keeps_its_table_from_game_to_game(cast, settings, online_match):
    settings.MAX_TABLES = 1
    play_game(cast, table := online_match[1])
    cast.tasks.run()
    assert (current_state(table).table.game_number, online_matches.queued_matches().count()) == (2, 0)


def test_a_match_that_is_settled_on_paper_leaves_the_queue(cast, settings, two_people):
    settings.MAX_TABLES = 1
    cup = cast.started(cast.players("AB"), online=True)
    cast.tasks.sweep()
    cast.beat(cup, "A", "B")
    cast.tasks.lose()
    cast.tasks.sweep()
    assert [(match.state, match.queued_at) for match in matches_of(cup)] == [("done", None)]


def test_a_competition_larger_than_the_site_is_played_out(cast, settings):
    settings.MAX_TABLES = 1
    cup = cast.started(cast.players(4, bot="easy"), online=True, house_rules=SHORT)
    cast.tasks.run(["games.open_tables", "games.sync_tables"])
    assert (open_tables().count(), online_matches.queued_matches().count()) == (1, 1)
    for _ in range(3):
        cast.tasks.sweep()
    assert [match.outcome for match in matches_of(cup)] == ["played"] * 3
