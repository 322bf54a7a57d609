"""No venue or side is booked twice, however a match gets its date."""

from collections import Counter
from datetime import date, timedelta

import pytest

from core.errors import Conflict
from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import (
    draft_season,
    london,
    member_v_scorer,
    notice_texts,
    play_out,
    publish_season,
)
from tournaments.competitions.matches.bookings import Booking, BookingCalendar, DoubleBooked
from tournaments.competitions.matches.match_queries import matches_with_sides, reload_match
from tournaments.leagues import fixtures, seasons
from tournaments.leagues.scheduling import arranging
from tournaments.leagues.seasons import ListedEntry
from tournaments.models import Match, Venue

PUBS = "A@Lion B@Crown C@Swan D@Bell"


def double_bookings():
    booked = Counter(
        (match.starts_at.date(), name)
        for match in matches_with_sides().exclude(starts_at=None).exclude(outcome="bye")
        for name in [match.venue, *(side.entry.name for side in match.sides.all() if side.entry)]
        if name
    )
    return [booking for booking, count in booked.items() if count > 1]


def nights(competition, **filters):
    return sorted({match.starts_at.date() for match in matches_of(competition, **filters)})


def add_late(cast, division, name, venue=""):
    seasons.set_entries(cast.owner, division, [*seasons.list_entries(division), ListedEntry([name], venue)])


def test_a_second_league_in_the_same_pubs_takes_their_free_nights(cast):
    first = publish_season(cast, PUBS).divisions[0]
    second = publish_season(cast, "W@Lion X@Crown Y@Swan Z@Bell", league="Don League").divisions[0]
    assert (double_bookings(), nights(second)) == ([], nights(first))


def test_a_second_league_of_the_same_teams_waits_for_them_and_the_draft_says_so(cast):
    first = publish_season(cast, PUBS, has_cup=True)
    season = draft_season(cast, PUBS, league="Don League", has_cup=True, weeks=8)
    with pytest.raises(Conflict, match="because venues or sides have other matches"):
        fixtures.publish_fixtures(cast.owner, season)
    seasons.change_season(cast.owner, season, {"weeks": None})
    assert "longer than usual" in cast.browser(cast.owner).get(f"/seasons/{season.pk}/fixtures/").text
    fixtures.publish_fixtures(cast.owner, season)
    season = seasons.reload_season(season)
    assert double_bookings() == []
    assert min(nights(season.divisions[0]) + nights(season.cup)) > max(nights(first.cup))
    assert sorted({match.round for match in matches_of(season.divisions[0])}) == [1, 2, 3, 4, 5, 6]


def test_a_draft_that_other_fixtures_have_changed_is_shown_again_before_it_is_published(cast):
    season, owner = draft_season(cast, PUBS), cast.browser(cast.owner)
    path = f"/seasons/{season.pk}/fixtures/"
    seen = owner.get(path).context["seen_list"]
    publish_season(cast, PUBS, league="Don League")
    again = owner.post(path, {"publish": "yes", "seen_list": seen})
    assert ("changed while you had the page open" in again.text, seasons.has_fixtures(season)) == (True, False)
    owner.post(path, {"publish": "yes", "seen_list": again.context["seen_list"]})
    assert seasons.has_fixtures(season)


def test_a_late_entry_uses_the_weeks_in_which_only_another_division_plays(cast):
    top, lower = publish_season(cast, "A B C D E F G H", "X@Lion Y@Crown Z@Swan").divisions
    add_late(cast, lower, "Late", "Lion")
    assert (len(matches_of(lower)), double_bookings()) == (12, [])
    assert set(nights(lower)) <= set(nights(top))


def test_a_late_entry_keeps_clear_of_the_cup_and_the_play_offs_follow_its_last_match(cast):
    season = publish_season(cast, PUBS, has_cup=True, options={"qualifiers": 2})
    division = season.divisions[0]
    add_late(cast, division, "Late", "Ship")
    league, play_offs = (nights(division, stage__number=number) for number in (1, 2))
    assert (len(matches_of(division, stage__number=1)), double_bookings()) == (20, [])
    assert set(league).isdisjoint(nights(season.cup))
    assert play_offs == [league[-1] + timedelta(weeks=1)]


def test_a_late_entry_in_an_online_season_gets_windows(cast):
    division = publish_season(cast, "A B C", kind="player", online=True, options={"legs": 1}).divisions[0]
    add_late(cast, division, "Late")
    windows = Counter((match.starts_at, match.opens_at.date(), match.due_by.date()) for match in matches_of(division))
    first = date(2026, 10, 20)
    assert windows == {(None, first + timedelta(weeks=n), first + timedelta(weeks=n + 1)): 2 for n in range(3)}


def test_a_match_is_not_moved_to_the_night_of_a_cup_final_that_a_side_may_reach(cast):
    season = publish_season(cast, PUBS, has_cup=True)
    match, final = matches_of(season.divisions[0])[0], matches_of(season.cup)[-1]
    form = {"about": "move", "starts_at": f"{final.starts_at:%Y-%m-%d}T20:00", "venue": "Ship"}
    owner, path = cast.browser(cast.owner), f"/matches/{match.pk}/time/"
    refused = owner.post(path, form).text
    assert ("may have another match that night" in refused, 'name="anyway"' in refused) == (True, True)
    owner.post(path, form | {"anyway": "on"})
    assert reload_match(match).starts_at == final.starts_at


def test_a_player_cannot_agree_to_two_online_matches_at_once(cast):
    one, home, away = member_v_scorer(cast, online=True)
    other, *_ = member_v_scorer(cast, online=True, league="Don League")
    for match in (one, other):
        arranging.propose_times(home, match, [london("2026-10-23 19:00")])
    arranging.accept_proposal(away, one, one.proposals.get().pk)
    with pytest.raises(DoubleBooked, match="another match at that time"):
        arranging.accept_proposal(away, other, other.proposals.get().pk)
    arranging.propose_times(home, other, [london("2026-10-23 20:00")])


def test_a_new_home_is_refused_if_another_league_has_it_on_one_of_the_nights(cast):
    publish_season(cast, "A@Lion B@Lion")
    entry = publish_season(cast, "X@Crown Y@Swan", league="Don League").divisions[0].entries.first()
    with pytest.raises(Conflict, match=r"cannot move there yet\. Lion has another match that night"):
        seasons.set_venue(cast.owner, entry, "Lion")


def test_organisers_are_told_of_a_cup_match_for_which_neither_pub_is_free(cast):
    season = publish_season(cast, "A@Lion B@Lion", has_cup=True)
    publish_season(cast, "X@Lion Y@Lion", league="Don League")
    cast.tasks.sweep()
    (final,) = matches_of(season.cup)
    assert (final.venue, double_bookings()) == (None, [])
    assert ["needs a venue" in text for text in notice_texts(cast.organiser)] == [True]


def test_a_cup_match_changes_pub_when_a_correction_changes_its_home_side(cast):
    cup = publish_season(cast, PUBS, has_cup=True).cup
    play_out(cast, cup, round=1)
    cast.tasks.sweep()
    semi, _, final = matches_of(cup)
    cast.enter(semi, semi.games[::-1])
    cast.tasks.sweep()
    assert final.venue != reload_match(final).venue == reload_match(final).sides.all()[0].entry.venue


def test_matches_outside_a_season_clash_only_with_a_seasons(cast, django_assert_num_queries):
    division, event = publish_season(cast, "A@Lion B@Lion").divisions[0], cast.draft()
    lion, night = Venue.objects.get(), Match.objects.first().starts_at
    bookings = BookingCalendar(cast.club, night)
    with django_assert_num_queries(0):
        assert bookings.clash(Booking(event, night, lion, ())).wanted == lion
        sunday = Booking(event, night + timedelta(days=5), lion, ["New team"], match="row 2")
        bookings.add(sunday)
        assert bookings.clash(sunday) is None
    assert bookings.clash(sunday._replace(competition=division)).message == "Lion has another match that night: row 2."
