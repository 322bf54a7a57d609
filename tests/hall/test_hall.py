import json
import random

import pytest
from django.test import RequestFactory

from games import frames, seating
from games.models import Table
from games.people import Person
from tests.cast import at_once, entry_named, line, matches_of, status
from tests.live.scenes import now_at
from tournaments.clubs import players, private_links
from tournaments.clubs.rendering import absolute_url
from tournaments.competitions import draws, withdrawals
from tournaments.hall import desk, scorepads, tables
from tournaments.hall.floor import Floor
from tournaments.models import Call, Club, Pad, Report, Result
from tournaments.results.score import dashed


def in_a_hall(cast, field, room, **plan):
    competition = cast.draft(field, **plan)
    desk.set_up(cast.owner, competition, room, None)
    return competition


def under_way(cast, field, room, **plan):
    competition = in_a_hall(cast, field, room, **plan)
    draws.start(cast.owner, competition)
    cast.tasks.run()
    return competition


def floor_of(competition):
    return Floor(desk.hall_of(competition))


def at_tables(competition):
    return {each.call.table: line(each.match) for each in floor_of(competition).seated}


@pytest.mark.parametrize(
    "plan", [{"format": "double-knockout"}, {"format": "round-robin"}, {"format": "drive", "rounds": 3}], ids=str
)
def test_nothing_is_double_booked_and_no_table_stands_idle_while_a_match_could_use_it(cast, plan):
    chance, competition = random.Random(7), under_way(cast, cast.players(8 if "rounds" in plan else 7), 3, **plan)
    announced = {}
    while status(competition)[0] != "finished":
        floor = floor_of(competition)
        if floor.next_round:
            draws.pair_round(cast.owner, competition, floor.next_round)
        else:
            playing = [entry for each in floor.seated for side in each.match.sides.all() for entry in side.entries]
            assert len(playing) == len(set(playing))
            could_play = [
                match
                for match in floor.queue
                if not {e for side in match.sides.all() for e in side.entries} & set(playing)
            ]
            assert not (floor.free_tables and could_play)
            assert all(announced.setdefault(each.match.pk, each.call.table) == each.call.table for each in floor.seated)
            cast.enter(chance.choice(floor.seated).match, chance.choice([[1, 0], [0, 1]]))
        # Sometimes the task is lost, and the sweep must do it.
        cast.tasks.lose() or cast.tasks.sweep() if chance.random() < 0.2 else cast.tasks.run(times=2)
    assert not Call.objects.filter(ended_at=None).exists()


def test_two_workers_at_once_call_each_match_once(cast):
    competition = in_a_hall(cast, cast.players(8), 3)
    draws.start(cast.owner, competition)
    assert at_once(*[lambda: tables.call_matches(competition.pk)] * 2) == [None, None]
    assert sorted(Call.objects.values_list("table", flat=True)) == [1, 2, 3]


def test_a_pinned_entry_always_has_its_table_and_a_correction_does_not_move_a_call(cast):
    competition = in_a_hall(cast, cast.players("ABCD"), 3)
    tables.pin(cast.owner, entry_named(competition, "C"), 1)
    draws.start(cast.owner, competition)
    cast.tasks.run()
    assert at_tables(competition) == {1: "B v C", 2: "A v D"}
    first = cast.beat(competition, "A", "D")
    cast.beat(competition, "C", "B")
    cast.tasks.run()
    tables.pin(cast.owner, entry_named(competition, "C"), None)
    cast.enter(first, [0, 1])
    cast.tasks.run()
    assert (at_tables(competition), Call.objects.count()) == ({1: "D v C"}, 3)


def test_the_board_says_who_is_kept_waiting_and_a_hold_or_a_withdrawal_changes_the_calls(cast):
    competition = under_way(cast, cast.players("ABCDE"), 1)
    tables.hold(cast.owner, competition, True)
    withdrawals.withdraw(cast.owner, entry_named(competition, "E"))
    cast.tasks.run()
    assert at_tables(competition) == {}
    tables.hold(cast.owner, competition, False)
    cast.tasks.run()
    cast.beat(competition, "A", "D")
    cast.tasks.run()
    assert [reason for _, reason in floor_of(competition).hold_ups] == ["A cannot play until table 1 ends"]


def test_the_desk_pairs_singles_drops_no_shows_and_repeats_the_event(cast):
    a, b, c, d = cast.players("ABCD")
    competition = in_a_hall(cast, [[a, b], [c, d]], 4, entry_kind="pair", cap=3, name="Club Night")
    for names in ("b and a", "E", "F", "G", "E", "H & I"):
        desk.walk_in(cast.owner, competition, names)
    (drawn,) = desk.draw_partners(cast.owner, competition)
    assert (drawn.name, drawn.waiting, list(map(str, desk.singles(competition.hall)))) == ("E & F", True, ["G"])
    desk.close_desk(cast.owner, competition)
    draws.start(cast.owner, competition)
    assert {entry.name for entry in competition.entries.filter(waiting=False)} == {"A & B", "H & I", "E & F"}

    again = desk.same_again(cast.owner, competition)
    assert (again.name, again.hall.tables, again.options.cap) == ("Club Night 2", 4, 3)
    assert [(entry.name, entry.checked_in) for entry in again.entries.all()] == [("A & B", False), ("H & I", False)]


class TestPrivateLinks:
    def attempts(self, cast, token, match):
        phone, path = cast.browser(None), f"/me/{token}/matches/{match.pk}/"
        taps = json.dumps([{"id": "1", "point": {"kind": "penalty", "side": 0}}])
        return {
            phone.post(path, {"games": "1-0"}).status_code,
            phone.post(f"{path}confirm/{match.sides.all()[1].entry_id}/").status_code,
            phone.post(f"{path}scorepad/1/", taps, "application/json").status_code,
            phone.post(f"{path}scorepad/").status_code,
        }

    def test_a_revoked_forged_or_foreign_link_changes_nothing(self, cast):
        people = cast.players("ABCD")
        match = matches_of(under_way(cast, people, 2))[0]
        (stranger,) = players.add_players(cast.outsider, Club.objects.get(slug="elsewhere"), ["A"])
        revoked = private_links.token_of(people[0])
        private_links.revoke(cast.organiser, people[0])
        tokens = [revoked, revoked.replace("-0.", "-1."), *map(private_links.token_of, (people[1], stranger))]
        assert [self.attempts(cast, token, match) for token in tokens] == [{404}] * 4
        assert (Report.objects.count(), Result.objects.count(), Pad.objects.count()) == (0, 0, 0)

    def test_an_organisers_own_link_only_reports_and_opens_nothing_else_of_a_private_club(self, cast):
        own = cast.player_of(cast.owner)
        (match,) = matches_of(competition := under_way(cast, [own, *cast.players("B")], 1))
        Club.objects.update(is_public=False)
        phone = cast.browser(None)
        assert b"Table 1" in phone.get(private_links.path_of(own)).content
        assert phone.get(f"/matches/{match.pk}/slip/").url == f"{private_links.path_of(own)}matches/{match.pk}/"
        phone.post(f"{private_links.path_of(own)}matches/{match.pk}/", {"games": "1-0"})
        assert (matches_of(competition)[0].state, Result.objects.count()) == ("reported", 0)
        assert {
            phone.get(f"/competitions/{competition.pk}/{page}").status_code for page in ("", "desk/", "print/links/")
        } == {302}

    def test_it_takes_a_seat_online_until_it_is_replaced(self, cast):
        ann, bo = cast.players("AB")
        cast.started([ann, bo], online=True)
        cast.tasks.run()
        table = Table.objects.get()
        assert table.get_absolute_url().encode() in cast.browser(None).get(private_links.path_of(ann)).content
        for player in (ann, bo):
            seating.arrive(table.pk, Person(linked=player))
        cast.tasks.run()

        def own(player):
            return frames.frame_for(frames.broadcast(now_at(table)), Person(linked=player))["you"]

        assert (own(ann)["seat"], own(bo)["seat"], len(own(ann)["cards"])) == (0, 1, 6)
        private_links.revoke(cast.owner, ann)
        assert (own(ann), own(players.find_player(ann.pk))["seat"]) == (None, 0)

    def test_one_made_on_the_laptop_itself_has_the_address_that_phones_can_reach(self, settings):
        settings.NETWORK_HOST = "192.168.1.9"
        assert (
            absolute_url(RequestFactory().get("/", HTTP_HOST="localhost:8000"), "/me/") == "http://192.168.1.9:8000/me/"
        )


def test_taps_count_once_however_often_they_are_sent_and_undo_reopens_a_game(cast):
    (match,) = matches_of(under_way(cast, cast.players("AB"), 1, house_rules={"target": 3}))

    def send(*taps):
        return scorepads.send(cast.scorer, match, 1, json.dumps(taps).encode())

    first = {"id": "a", "count": {"high": 0, "low": 1, "jack": 1, "game": 0}}
    at_once(*[lambda: send(first)] * 2)
    state = send(
        first,
        {"id": "b", "count": {"high": 1, "low": 0, "game": 0}},
        {"id": "c", "point": {"kind": "penalty", "side": 0}},
    )
    assert (state["lines"][-1]["call"], len(state["lines"]), len(state["refused"])) == ("Game 1 to B, 2–3", 2, 1)
    assert send({"id": "d", "undo": "a"})["refused"] == ["That was not undone, because it is not the last entry."]
    assert send({"id": "e", "undo": "b"}, {"id": "f", "point": {"kind": "penalty", "side": 0}})["scores"] == (3, 2)
    scorepads.submit(cast.scorer, match)
    assert [side.points for side in Result.objects.get().sides.all()] == [3, 2]


def test_two_phones_cannot_count_the_same_hand_unawares(cast):
    (match,) = matches_of(under_way(cast, cast.players("AB"), 1, preset="pitch"))

    def send(tap_id, phone, after=None):
        tap = {"id": tap_id, "phone": phone, "after": after, "count": {"bidder": 1, "bid": 3, "high": 0, "low": 0}}
        return scorepads.send(cast.scorer, match, 1, json.dumps([tap]).encode())

    assert send("a", "one")["lines"][0]["text"].startswith("B: bid 3, ")
    assert (send("b", "two")["scores"], len(send("b", "two")["refused"])) == ((2, -3), 1)
    assert send("c", "two", after="a")["scores"] == (4, -6)
    assert (dashed([4, -6]), dashed([4, 6])) == ("4 to −6", "4–6")


def test_the_desk_remembers_which_half_of_a_pair_has_paid(cast, client):
    competition = in_a_hall(cast, [], 2, preset="trinidad", entry_kind="pair")
    for name, paid in (("Lee, Tom", True), ("Lee, Tom", False), ("Uma", False)):
        desk.walk_in(cast.owner, competition, name, paid)
    (pair,) = desk.draw_partners(cast.owner, competition)
    client.force_login(cast.owner)
    page = client.get(f"/competitions/{competition.pk}/desk/").text
    assert (pair.paid, "Lee, Tom has paid" in page, "Waiting for a partner" in page) == (False, True, False)
    desk.walk_in(cast.owner, competition, "Vic", paid=True)
    desk.walk_in(cast.owner, competition, "Wes", paid=True)
    assert desk.draw_partners(cast.owner, competition)[0].paid


@pytest.mark.parametrize(
    ("plan", "told"), [({"format": "swiss", "rounds": 2}, "You have a bye"), ({}, "You are still in")], ids=str
)
def test_whoever_sits_a_round_out_is_told_so(cast, client, plan, told):
    competition = under_way(cast, cast.players("ABC"), 2, **plan)
    (resting,) = (each for each in floor_of(competition).whereabouts if not each.table)
    assert told in client.get(private_links.path_of(resting.player)).text
    tables.hold(cast.owner, competition, True)
    client.force_login(cast.owner)
    assert "There is a break" in client.get(f"/competitions/{competition.pk}/screen/").text
