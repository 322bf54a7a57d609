"""Tests the ways of losing a seat, such as leaving the club or having the match deleted."""

import pytest
from django.db import transaction

import engine
from core.errors import Forbidden
from games.models import Game, Seat
from games.play import moves
from games.play.participants import Person
from games.tables import refereeing, seats
from tests.games.scenes import (
    current_state,
    frame_seen_by,
    host_casual_table,
    leave_on_clock,
    move,
    renew_visits,
    seated_match,
    sit,
)
from tournaments.clubs import roles
from tournaments.live_play import live_play


def remove(cast, user):
    roles.remove_member(cast.owner, cast.club, cast.club.memberships.get(user=user).pk)


def test_a_removed_member_gets_no_more_cards_and_their_match_is_lost_by_the_clock(cast):
    _, table = seated_match(cast, house_rules={"target": 99})
    cast.tasks.run()
    remove(cast, cast.member)
    seats.arrive(table.pk, Person(cast.member))
    assert frame_seen_by(cast.member, table)["you"] is None
    with pytest.raises(Forbidden):
        moves.make_move(table.pk, 1, "stand", Person(cast.member))

    while seat := current_state(table).to_act:
        if seat.user == cast.scorer:
            move(table)
        else:
            leave_on_clock(-1)
            renew_visits()
        cast.tasks.sweep()
    assert (Game.objects.get().ending, Game.objects.get().winner) == ("forfeited", 1)


def test_the_sweep_frees_a_former_members_casual_seats(cast):
    playing, waiting = (
        host_casual_table(cast.owner, ["open"] * n, rules=engine.preset("all-fours", players=n + 1), club=cast.club)
        for n in (1, 2)
    )
    elsewhere = host_casual_table(cast.member, ["easy"])
    for table in (playing, waiting):
        sit(table, cast.member, 1)
    cast.club.memberships.filter(user=cast.member).delete()
    cast.tasks.sweep()
    assert [current_state(table).names[1] for table in (playing, waiting)] == ["Kit (bot)", "Empty seat"]
    assert Seat.objects.get(user=cast.member).table == elsewhere


def test_a_match_can_be_deleted_once_its_table_is_released(cast):
    match, table = seated_match(cast)
    cast.tasks.run()
    with transaction.atomic():
        live_play().release_tables([match.pk])
        match.delete()
    frame = frame_seen_by(cast.member, table)
    assert (frame["state"], frame["note"], frame["seconds_left"]) == (
        "closed",
        "An organiser took the draw back.",
        None,
    )


def test_a_referees_page_that_showed_someone_else_in_the_seat_is_refused(cast):
    _, table = seated_match(cast)
    first, second = cast.players("AB", bot="easy")
    form = {"do": "substitute", "seat": 0, "seen": refereeing.seat_fingerprint(current_state(table).seats[0])}
    browser, page = cast.browser(cast.organiser), f"{table.get_absolute_url()}referee/"
    assert form["seen"] in browser.get(page).content.decode()
    browser.post(page, form | {"player": first.pk})
    assert b"That seat changed while" in browser.post(page, form | {"player": second.pk}, follow=True).content
    assert current_state(table).names[0] == "A"


def test_a_guest_whose_seat_went_while_they_gave_their_name_is_told(cast):
    table = host_casual_table(cast.owner, ["open"])
    sit(table, cast.member, 1)
    assert (
        b"The game has begun" in cast.browser(None).post(f"{table.get_absolute_url()}seats/1/", {"name": "Vi"}).content
    )
