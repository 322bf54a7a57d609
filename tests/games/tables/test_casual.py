"""Tests hosting, joining and leaving casual tables, and what the lobby lists."""

from datetime import timedelta

import pytest
from django.utils import timezone

import engine
from core.errors import Conflict, Forbidden, Invalid
from games import rate_limits
from games.models import Move, Table
from games.play import endings
from games.play.participants import Person
from games.tables import casual, lobby, seats
from tests.games.scenes import SHORT, current_state, frame_seen_by, host_casual_table, move, play_game, sit
from tests.support.concurrency import run_concurrently
from tournaments.models import Club, Result
from tournaments.pairing.clocks import DAY, DEFAULT_CLOCK, Clock

GUEST = Person(guest="a-key", guest_name="Vi")


class TestGuests:
    def test_one_click_starts_a_game_and_a_second_click_resumes_it(self, cast):
        visitor = cast.browser(None)
        first, again, other = (visitor.post("/play/now/", form).url for form in ({}, {}, {"preset": "trinidad"}))
        assert first == again != other != cast.browser(None).post("/play/now/").url
        assert current_state(Table.objects.first()).names == ["Guest", "Kit (bot)"]
        assert visitor.get("/found-a-club/").status_code == 302

    def test_a_guest_gives_a_name_to_sit_down_and_keeps_the_seat_on_signing_in(self, cast):
        table, visitor = host_casual_table(cast.owner, ["open"]), cast.browser(None)
        assert b"This field is required" in visitor.post(f"{table.get_absolute_url()}seats/1/").content
        visitor.post(f"{table.get_absolute_url()}seats/1/", {"name": " Owner "})
        seats.arrive(table.pk, Person(guest=visitor.session["guest"]["key"]))
        cast.tasks.run()
        assert current_state(table).names == ["Owner", "Owner (guest)"]
        while move(table).number != 1:
            cast.tasks.run()
        assert Move.objects.last().guest == visitor.session["guest"]["key"]

        seats.arrive(table.pk, Person(cast.member, visitor.session["guest"]["key"]))
        assert (frame_seen_by(cast.member, table)["you"]["seat"], current_state(table).names[1]) == (1, "Member")

    def test_a_site_that_is_by_invitation_lets_guests_join_but_not_host(self, cast, settings):
        settings.SIGNUP = "invite"
        assert b"Play now" not in cast.browser(None).get("/").content
        assert [cast.browser(None).post(page).status_code for page in ("/play/now/", "/play/")] == [403, 403]
        table = host_casual_table(cast.owner, ["open"])
        sit(table, GUEST, 1)
        assert current_state(table).table.state == "playing"

    def test_one_address_cannot_start_games_without_end(self, cast, monkeypatch):
        monkeypatch.setattr(rate_limits, "GUEST_SEATS", rate_limits.GUEST_SEATS._replace(times=2))
        assert [cast.browser(None).post("/play/now/").status_code for _ in range(3)] == [302, 302, 429]
        assert cast.browser(cast.member).post("/play/now/").status_code == 302

    def test_a_clubs_table_is_for_its_members(self, cast):
        table = host_casual_table(cast.owner, ["open"], club=cast.club)
        for person in (GUEST, Person(cast.outsider)):
            with pytest.raises(Forbidden):
                seats.sit(table.pk, person, 1)


class TestSeats:
    def test_people_choose_partners_and_the_host_fills_the_rest(self, cast):
        table = host_casual_table(cast.owner, ["open", "easy", "open"], "partnership")
        sit(table, GUEST, 1)
        for person, number, reason in (
            (Person(cast.member), 1, "taken"),
            (Person(cast.member), 2, "taken"),
            (GUEST, 0, "taken"),
        ):
            with pytest.raises(Conflict, match=reason):
                seats.sit(table.pk, person, number)
        sit(table, GUEST, 2)
        with pytest.raises(Forbidden, match="Only the host"):
            seats.seat_bots(table.pk, GUEST)
        seats.seat_bots(table.pk, Person(cast.owner))
        assert (current_state(table).names, current_state(table).is_running) == (
            ["Owner", "Kit (bot)", "Vi (guest)", "Pip (bot)"],
            True,
        )

    def test_only_one_of_two_simultaneous_requests_gets_a_seat(self, cast):
        table = host_casual_table(cast.owner, ["open"])
        outcomes = run_concurrently(
            *(lambda person=person: seats.sit(table.pk, person, 1) for person in (GUEST, Person(cast.member)))
        )
        assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Conflict", "NoneType"]

    def test_leaving_frees_the_seat_then_hands_it_to_a_bot_and_at_last_closes_the_table(self, cast):
        table = host_casual_table(cast.owner, ["open", "open"], rules=engine.preset("all-fours", players=3))
        sit(table, GUEST, 1)
        seats.leave(table.pk, Person(cast.owner))
        sit(table, Person(cast.member), 0)
        seats.seat_bots(table.pk, GUEST)
        cast.tasks.run()
        seats.leave(table.pk, Person(cast.member))
        cast.tasks.run()
        assert (frame_seen_by(cast.member, table)["you"], current_state(table).to_act.guest) == (None, GUEST.guest)
        seats.leave(table.pk, GUEST)
        assert current_state(table).table.state == "closed"

    def test_a_rematch_is_one_table_with_everyones_seat_kept(self, cast):
        table = host_casual_table(
            cast.owner, ["open", "easy"], "pitch", engine.preset("pitch", players=3, target=7), clock=DEFAULT_CLOCK
        )
        sit(table, GUEST, 1)
        cast.tasks.run()
        with pytest.raises(Conflict, match="has ended"):
            casual.open_rematch(table.pk, GUEST)
        endings.resign(table.pk, GUEST, 1)
        with pytest.raises(Forbidden):
            casual.open_rematch(table.pk, Person(cast.member))
        one, other = run_concurrently(
            *(lambda person=person: casual.open_rematch(table.pk, person) for person in (GUEST, Person(cast.owner)))
        )
        with pytest.raises(Conflict):
            seats.sit(one.pk, Person(cast.member), 0)
        for person in (GUEST, Person(cast.owner)):
            seats.arrive(one.pk, person)
        new = current_state(other)
        assert (one, new.is_running, new.table.clock) == (other, True, DEFAULT_CLOCK)
        assert (new.names, new.game.rules) == (current_state(table).names, current_state(table).game.rules)

    def test_a_rematch_that_was_asked_for_and_left_gives_way_to_a_new_one(self, cast, two_people):
        table, ann, bo = two_people
        endings.resign(table.pk, Person(ann), 1)
        left = casual.open_rematch(table.pk, Person(ann))
        assert frame_seen_by(bo, table)["rematch"]
        seats.leave(left.pk, Person(ann))
        assert not frame_seen_by(bo, table)["rematch"]

        new = casual.open_rematch(table.pk, Person(bo))
        assert (new != left, new.state, casual.open_rematch(table.pk, Person(ann))) == (True, "waiting", new)

    def test_an_old_table_leads_to_the_rematch_of_its_rematch(self, cast, two_people):
        first, ann, bo = two_people
        tables = [first]
        for _ in range(2):
            endings.resign(tables[-1].pk, Person(ann), 1)
            tables.append(casual.open_rematch(tables[-1].pk, Person(ann)))
            for user in (ann, bo):
                seats.arrive(tables[-1].pk, Person(user))
            cast.tasks.run()
        assert casual.open_rematch(first.pk, Person(bo)) == tables[2]

    def test_an_abandoned_table_closes_itself(self, cast, two_people):
        cast.tasks.sweep()
        assert Table.objects.get().state == "playing"
        Table.objects.update(changed_at=timezone.now() - timedelta(days=3))
        cast.tasks.sweep()
        assert Table.objects.get().state == "closed"


class TestRatedGames:
    def test_a_game_is_rated_only_if_the_host_chose_so_and_then_nobody_can_leave(self, cast):
        rules, friend = engine.preset("all-fours", **SHORT), cast.player_of(cast.member)
        cast.player_of(cast.owner)
        for rated, results in ((False, 0), (True, 1)):
            table = host_casual_table(
                cast.owner, [friend], rules=rules, club=cast.club, rated=rated, clock=DEFAULT_CLOCK
            )
            seats.arrive(table.pk, Person(cast.member))
            if rated:
                with pytest.raises(Conflict, match="resign"):
                    seats.leave(table.pk, Person(cast.member))
            play_game(cast, table, only=None)
            assert Result.objects.count() == results
        assert sorted(cast.ratings().values()) == [1482.5, 1517.5]

    def test_a_rated_game_seats_only_people_on_the_clubs_list(self, cast):
        options = {"club": cast.club, "rated": True, "clock": DEFAULT_CLOCK}
        cast.player_of(cast.owner)
        with pytest.raises(Invalid, match="rated only if"):
            host_casual_table(cast.owner, ["easy"], **options)
        table = host_casual_table(cast.owner, ["open"], **options)
        with pytest.raises(Conflict, match="person in every seat"):
            seats.seat_bots(table.pk, Person(cast.owner))
        with pytest.raises(Conflict, match="list of players"):
            seats.sit(table.pk, Person(cast.scorer), 1)


def test_the_lobby_shows_only_what_was_listed_and_may_be_seen(cast):
    def listed_for(user):
        return [set(find(Person(user))) for find in (lobby.joinable_tables, lobby.watchable_tables)]

    in_club = {"club": cast.club, "listed": True}
    unlisted, waiting, members_only = (
        host_casual_table(cast.owner, ["open"], **options) for options in ({}, {"listed": True}, in_club)
    )
    Table.objects.update(watched_until=timezone.now() + timedelta(minutes=1))
    deserted, slow = (
        host_casual_table(cast.owner, ["open"], listed=True, clock=clock) for clock in (DEFAULT_CLOCK, Clock(DAY))
    )
    _, playing, club_game = (
        host_casual_table(cast.owner, ["easy"], **options) for options in ({}, {"listed": True}, in_club)
    )

    assert listed_for(None) == listed_for(cast.outsider) == [{waiting, slow}, {playing, club_game}]
    assert listed_for(cast.owner) == [set(), set()]
    Club.objects.update(is_public=False)
    assert listed_for(cast.member) == [{waiting, slow, members_only}, {playing, club_game}]
    page = cast.browser(None).get("/lobby/").content.decode()
    assert [table.code in page for table in (playing, unlisted, deserted, club_game)] == [True, False, False, False]
