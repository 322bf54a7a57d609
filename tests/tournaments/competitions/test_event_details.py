"""An event's date, venue, description and closing time."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone
from icalendar import Calendar

from tests.support.pages import Page
from tournaments.clubs import founding
from tournaments.competitions import setup
from tournaments.competitions.entries import registration
from tournaments.hall import desk
from tournaments.hall.event_names import next_day, next_name
from tournaments.hall.next_event import repeat_event
from tournaments.leagues import feeds

NEW = {"name": "Cup", "format": "knockout", "preset": "pitch"}
SATURDAY = datetime(2099, 7, 4, 19, 30)  # noqa: DTZ001 - it is in the club's zone


def set_zone(cast, zone):
    founding.update_club(cast.owner, cast.club, name="Red Lion", is_public=True, time_zone=zone)


def calendar_of(cast, subject):
    return Calendar.from_ical(cast.browser(None).get(feeds.feed_path(subject)).content).walk("VEVENT")


def test_the_api_stores_and_changes_the_details(cast):
    set_zone(cast, "Europe/London")
    api, details = cast.api(cast.owner), {"venue": " The  Crown ", "description": "Bring cards.\r\n<b>Supper</b>"}
    made = api.ok("POST", "/clubs/red-lion/competitions", NEW | details | {"starts_at": "2099-07-04T19:30"})
    path = f"/competitions/{made['id']}"
    assert made == api.ok("GET", path)
    assert [made[name] for name in ("starts_at", *details)] == [
        *("2099-07-04T18:30:00Z", "The Crown", "Bring cards.\n<b>Supper</b>")
    ]
    page = cast.browser(None).get(f"{path}/").text
    assert ("Saturday 4 July 2099 at 19:30" in page, "<b>Supper" in page) == (True, False)
    changed = api.ok("PATCH", path, {"starts_at": None, "name": "Shield"})
    assert (changed["starts_at"], changed["name"], changed["venue"]) == (None, "Shield", "The Crown")


def test_impossible_details_are_refused(cast):
    faults = {
        "entries_close_at": {"starts_at": "2099-07-04T19:30", "entries_close_at": "2099-07-04T19:31"},
        "starts_at": {"starts_at": "0001-01-01T00:00+14:00"},
        "venue": {"venue": "Crown\x00"},
        "description": {"description": "x" * 2001},
    }
    api = cast.api(cast.owner)
    for field, fault in faults.items():
        refused = api("POST", "/clubs/red-lion/competitions", NEW | fault)
        assert (refused.status_code, field in refused.json()["detail"]) == (422, True)


def test_after_the_closing_time_only_an_organiser_adds_entries(cast):
    cup, player = cast.draft(entry_kind="player"), cast.player_of(cast.member)
    opened_earlier = Page(cast, cast.member, cup.get_absolute_url())
    setup.amend_competition(cast.owner, cup, None, {}, entries_close_at=timezone.now() - timedelta(seconds=1))
    assert "so that entry was not made" in opened_earlier.press("Enter", players=player.pk).text
    path, body = f"/competitions/{cup.pk}/entries", {"players": [player.pk]}
    assert [cast.api(user)("POST", path, body).status_code for user in (cast.member, cast.organiser)] == [409, 201]

    assert "Taking entries" in Page(cast, cast.owner, cup.get_absolute_url()).press("Open entry").text
    registration.enter(cast.scorer, cup, [cast.player_of(cast.scorer)])


def test_an_event_is_in_the_feeds_of_its_club_and_of_those_who_have_a_place(cast):
    entered, also, waiting = cast.players("ABC")
    cup = cast.draft([entered, also, waiting], cap=2, starts_at=SATURDAY, venue="Crown; back room")
    cast.draft([entered])
    assert [len(calendar_of(cast, each)) for each in (cast.club, cup, entered, waiting)] == [1, 1, 1, 0]
    (first,) = calendar_of(cast, cast.club)
    setup.amend_competition(cast.owner, cup, None, {}, starts_at=SATURDAY + timedelta(days=1))
    (moved,) = calendar_of(cast, entered)
    assert (moved["uid"], moved["sequence"], moved["location"]) == (first["uid"], 1, "Crown; back room")
    assert moved.start == datetime(2099, 7, 5, 19, 30, tzinfo=UTC)


def test_a_clubs_feed_stops_when_the_club_becomes_private(cast):
    paths = [feeds.feed_path(cast.club, holder) for holder in (None, cast.member)]
    founding.update_club(cast.owner, cast.club, name="Red Lion", is_public=False, time_zone="UTC")
    assert [cast.browser(None).get(path).status_code for path in paths] == [404, 200]


def test_putting_the_clubs_zone_right_keeps_a_coming_events_hour(cast):
    cup = cast.draft(starts_at=SATURDAY, entries_close_at=SATURDAY)
    set_zone(cast, "America/New_York")
    cup.refresh_from_db()
    assert (cup.starts_at, cup.entries_close_at, cup.sequence) == (*[datetime(2099, 7, 4, 23, 30, tzinfo=UTC)] * 2, 1)


def test_same_as_last_time_keeps_the_hour_when_the_clocks_change(cast):
    set_zone(cast, "Europe/London")
    times = {"starts_at": SATURDAY.replace(month=10, day=20), "entries_close_at": SATURDAY.replace(month=10, day=19)}
    old = cast.draft(venue="Crown", description="Supper", **times)
    desk.set_up_hall(cast.owner, old, 2, None)
    new = repeat_event(cast.owner, old)
    assert (new.venue, new.description) == ("Crown", "Supper")
    assert [new.starts_at, new.entries_close_at] == [datetime(2099, 10, day, 19, 30, tzinfo=UTC) for day in (27, 26)]


@pytest.mark.parametrize(
    ("name", "today", "day"),
    [
        ("Club Night", date(2026, 3, 7), date(2026, 3, 14)),
        ("Club Night 7", date(2026, 3, 28), date(2026, 3, 28)),
        ("Pairs, 7 March", date(2026, 3, 15), date(2026, 3, 21)),
        ("March 2026 Open", date(2026, 3, 8), date(2026, 4, 4)),
        ("Spring Cup 2026", date(2027, 1, 10), date(2027, 3, 6)),
        ("Spring Cup 2026", date(2026, 3, 8), date(2026, 3, 14)),
    ],
)
def test_the_next_date_agrees_with_the_next_name(name, today, day):
    first_saturday = date(2026, 3, 7)
    assert next_day(name, next_name(name, first_saturday, today, name.__eq__), first_saturday, today) == day
