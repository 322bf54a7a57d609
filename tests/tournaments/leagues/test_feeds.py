"""Calendar feeds follow each match, and stop working for people who lose access to the club."""

import pytest
from django.core import signing
from django.db import transaction

from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import (
    calendar_at,
    draft_season,
    events_in,
    london,
    member_v_scorer,
    publish_season,
)
from tournaments.clubs import founding, roles
from tournaments.competitions.entries import withdrawals
from tournaments.competitions.matches.online_matches import set_online
from tournaments.competitions.progress import organiser_changes
from tournaments.leagues import feeds
from tournaments.leagues.scheduling import rescheduling
from tournaments.models import Club
from tournaments.results.entry import clear_result


def test_a_feed_with_no_fixtures_has_a_component_and_no_event(cast):
    calendar = calendar_at(cast, feeds.feed_path(draft_season(cast, "A B").divisions[0]))
    assert [each.name for each in calendar.components()] == ["VTIMEZONE"]


def test_a_match_keeps_one_event_whose_sequence_rises_with_every_change_and_its_undoing(cast):
    division = publish_season(cast, "A@Lion B@Lion", options={"legs": 1}).divisions[0]
    (match,) = matches_of(division)
    owner, entry, first, later = cast.owner, match.sides.all()[0].entry, match.starts_at, london("2026-12-03 19:30")
    upstairs = "Émile’s Bell; upstairs, left"
    steps = [
        (lambda: rescheduling.move_match(owner, match, later, upstairs), ("CONFIRMED", later, upstairs)),
        (lambda: rescheduling.move_match(owner, match, first, "Lion"), ("CONFIRMED", first, "Lion")),
        (lambda: set_online(owner, match, True), ("CONFIRMED", first, "Online")),
        (lambda: set_online(owner, match, False), ("CONFIRMED", first, "Lion")),
        (lambda: rescheduling.postpone_match(owner, match), ("CANCELLED", first, "Lion")),
        (lambda: rescheduling.move_match(owner, match, first), ("CONFIRMED", first, "Lion")),
        (lambda: withdrawals.withdraw(owner, entry), ("CANCELLED", first, "Lion")),
        (lambda: withdrawals.reinstate(owner, entry), ("CONFIRMED", first, "Lion")),
        (lambda: organiser_changes.end_stage(owner, division), ("CANCELLED", first, "Lion")),
        (lambda: organiser_changes.reopen_stage(owner, division), ("CONFIRMED", first, "Lion")),
        (lambda: cast.enter(match, absent=[entry.pk]), ("CANCELLED", first, "Lion")),
        (lambda: clear_result(owner, match), ("CONFIRMED", first, "Lion")),
        (lambda: cast.enter(match, absent=[entry.pk]), ("CANCELLED", first, "Lion")),
        (lambda: cast.enter(match, [2, 1]), ("CONFIRMED", first, "Lion")),
    ]
    (before,) = events_in(cast, feeds.feed_path(entry.team))
    for number, (step, expected) in enumerate(steps):
        step()
        (event,) = events_in(cast, feeds.feed_path(entry.team))
        assert (event.status.value, event.dtstart.value, event.location.value) == expected, number
        assert (event.uid.value, int(event.sequence.value) > int(before.sequence.value)) == (before.uid.value, True), (
            number
        )
        before = event


def test_a_round_with_no_agreed_time_is_the_days_of_its_window(cast):
    member_v_scorer(cast, online=True, options={"legs": 1})
    (event,) = events_in(cast, feeds.feed_path(cast.member.players.get()))
    assert (event.status.value, str(event.dtstart.value), str(event.dtend.value)) == (
        "TENTATIVE",
        "2026-10-20",
        "2026-10-28",
    )


class TestAPrivateClub:
    @pytest.fixture(autouse=True)
    def division(self, cast):
        match, *_ = member_v_scorer(cast)
        Club.objects.update(is_public=False)
        return match.stage.competition

    def statuses(self, cast, paths):
        return [cast.browser(None).get(path).status_code for path in paths]

    def remove_member(self, cast):
        roles.remove_member(cast.owner, cast.club, cast.member.memberships.get().pk)

    def test_a_removed_members_addresses_end_and_nobody_elses_do(self, cast, division):
        pages = [cast.browser(user).get(f"/divisions/{division.pk}/") for user in (cast.member, cast.scorer)]
        paths = [
            *(page.context["feed"] for page in pages),
            *(feeds.feed_path(each) for each in cast.club.players.all()),
        ]
        assert self.statuses(cast, paths) == [200] * 4
        self.remove_member(cast)
        assert self.statuses(cast, paths) == [404, 200, 404, 200]

    def test_an_address_that_names_no_holder_works_until_someone_loses_access(self, cast, division):
        values = [f"competition-{division.pk}-0", *(f"player-{each.pk}-0" for each in cast.club.players.all())]
        paths = [f"/calendars/{signing.Signer(salt='allfours.calendar', sep='.').sign(each)}.ics" for each in values]
        assert self.statuses(cast, paths) == [200] * 3
        with transaction.atomic():
            for public in (True, False):
                founding.update_club(cast.owner, cast.club, name="Red Lion", is_public=public, time_zone="UTC")
            assert self.statuses(cast, paths) == [404, 200, 200]
            transaction.set_rollback(True)
        self.remove_member(cast)
        assert self.statuses(cast, paths) == [404, 404, 200]

    def test_a_visitor_gets_no_feed_or_embed_and_cannot_alter_an_address(self, cast, division):
        altered = feeds.feed_path(division).replace("-0-0.", f"-0-{cast.member.pk}.")
        assert self.statuses(cast, [feeds.feed_path(division), altered]) == [404, 404]
        assert cast.browser(cast.member).get(f"/divisions/{division.pk}/embed/").status_code == 404

    def test_an_organiser_can_replace_every_address(self, cast):
        path = feeds.feed_path(cast.member.players.get())
        feeds.revoke_feeds(cast.organiser, cast.club)
        assert self.statuses(cast, [path, feeds.feed_path(cast.member.players.get())]) == [404, 200]
