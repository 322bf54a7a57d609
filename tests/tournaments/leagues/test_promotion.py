"""Promotion waits for ties to be settled, and warns if a correction changes it after the season has closed."""

import pytest

from tests.support.cast import entry_named, match_between, matches_of
from tests.tournaments.leagues.scenes import names_in, play_out, publish_season
from tournaments.leagues import closing, fixtures, seasons
from tournaments.leagues.division_summary import DivisionSummary
from tournaments.models import Season

WARNING = "Promotion no longer follows the table"


def divisions_of(season):
    return [names_in(each) for each in seasons.reload_season(season).divisions]


def zones_in(season, index):
    season = seasons.reload_season(season)
    return [row["zone"] for row in DivisionSummary(season, season.divisions[index]).table]


class TestALevelPair:
    @pytest.fixture
    def season(self, cast):
        """Return a finished season with one promotion place, for which X and Y are tied."""
        season = publish_season(cast, "A B", "X Y", movers=1)
        play_out(cast, season.divisions[0])
        for match in matches_of(season.divisions[1]):
            cast.enter(match, [2, 1])
        return seasons.reload_season(season)

    def test_the_table_and_the_closing_page_say_so_and_pick_neither(self, cast, season):
        owner, path = cast.browser(cast.owner), f"/seasons/{season.pk}/close/"
        assert zones_in(season, 1) == ["Level for promotion"] * 2
        assert "are level on everything" in owner.get(season.get_absolute_url()).text
        page = owner.get(path)
        assert ("X is level on everything with Y" in page.text, "Promoted" in page.text) == (True, False)

        form = {field.name: field.value() for field in page.context["form"]}
        assert "Choose a division for each" in str(owner.post(path, form).context["form"].errors)
        assert not seasons.reload_season(season).closed_at
        x, y = (f"entry_{entry_named(season.divisions[1], name).pk}" for name in "XY")
        following = owner.post(path, form | {x: 2, y: 1}, follow=True)
        assert (divisions_of(Season.objects.get(previous=season)), WARNING in following.text) == (["AY", "BX"], False)

    def test_the_api_names_them_and_closes_only_once_they_are_placed(self, cast, season):
        api, (x, y) = cast.api(cast.owner), (entry_named(season.divisions[1], name).pk for name in "XY")
        items = api.ok("GET", f"/seasons/{season.pk}/promotion")["items"]
        assert {each["entry"]: each["level_with"] for each in items if each["level_with"]} == {x: [y], y: [x]}
        moves = [{"entry": x, "level": 1}, {"entry": y, "level": 2}]
        bodies = [{"next_name": "Next"}, {"moves": moves}, {"next_name": "Next", "moves": moves}]
        assert [api("POST", f"/seasons/{season.pk}/close", each).status_code for each in bodies] == [409, 422, 200]

    def test_a_play_off_decides_who_goes_up(self, cast, season):
        lower, owner = season.divisions[1], cast.browser(cast.owner)
        ties = f"/competitions/{lower.pk}/ties/"
        assert ties in owner.get(f"/seasons/{season.pk}/close/").text
        owner.post(ties, {"seen": owner.get(ties).context["seen"], "play_off": "yes"})
        page = owner.get(season.get_absolute_url()).text
        assert ("1 match is not settled" in page, "are level on everything" in page, "Close the season" in page) == (
            True,
            False,
            False,
        )
        cast.beat(lower, "Y", "X", (2, 1))
        assert zones_in(season, 1) == ["Promotion", ""]
        assert divisions_of(closing.close_season(cast.owner, season, "Next")) == ["AY", "BX"]

    def test_a_tie_that_no_line_divides_needs_no_choice(self, cast, season):
        seasons.change_season(cast.owner, season, {"movers": 0})
        assert divisions_of(closing.close_season(cast.owner, season, "Next")) == ["AB", "XY"]


def test_play_offs_wait_for_a_tie_across_their_line(cast):
    season = publish_season(cast, "A B C", options={"qualifiers": 2})
    for match in matches_of(season.divisions[0], stage__number=1):
        home, away = map(str, match.sides.all())
        cast.enter(match, [0, 3] if away == "A" else [3, 0] if home == "A" else [2, 1])
    assert zones_in(season, 0) == ["Play-offs", "Level for play-offs", "Level for play-offs"]
    assert matches_of(season.divisions[0], stage__number=2)[0].state == "waiting"
    assert "are level on everything" in cast.browser(cast.owner).get(season.get_absolute_url()).text


def test_entries_that_are_level_across_a_line_in_mid_season_are_in_no_zone(cast):
    season = publish_season(cast, "A B", "W X Y Z", movers=1)
    play_out(cast, season.divisions[1], round=1)
    assert zones_in(season, 1) == [""] * 4


class TestACorrectionAfterClosing:
    @pytest.fixture
    def both_seasons(self, cast):
        season = publish_season(cast, "A B", "X Y", movers=1, options={"legs": 1})
        for division in season.divisions:
            play_out(cast, division)
        return season, closing.close_season(cast.owner, season, "Next")

    def reverse(self, cast, season):
        match = match_between(season.divisions[1], "X", "Y")
        cast.enter(match, match.games[::-1])

    def answer(self, cast, season, **choice):
        owner = cast.browser(cast.owner)
        (warning,) = owner.get(season.get_absolute_url()).context["warnings"]
        return owner.post(f"/seasons/{season.pk}/promotion/", {"seen": warning.seen, **choice})

    def warned(self, cast, both_seasons):
        return [WARNING in cast.browser(None).get(each.get_absolute_url()).text for each in both_seasons]

    def test_the_preview_says_so(self, cast, both_seasons):
        match = match_between(both_seasons[0].divisions[1], "X", "Y")
        form = {"games_0": match.games[1], "games_1": match.games[0]}
        assert "Y belongs in Division 1" in cast.browser(cast.owner).post(match.get_absolute_url(), form).text
        assert self.warned(cast, both_seasons) == [False, False]

    def test_both_seasons_say_so_until_it_is_corrected_back(self, cast, both_seasons):
        self.reverse(cast, both_seasons[0])
        sentence = "Y belongs in Division 1 next season. In Pub League Next it is in Division 2."
        assert all(sentence in cast.browser(None).get(each.get_absolute_url()).text for each in both_seasons)
        self.reverse(cast, both_seasons[0])
        assert self.warned(cast, both_seasons) == [False, False]

    @pytest.mark.parametrize(("choice", "expected"), [({"follow": "yes"}, ["AY", "BX"]), ({}, ["AX", "BY"])])
    def test_an_organiser_follows_the_table_or_keeps_the_divisions(self, cast, both_seasons, choice, expected):
        self.reverse(cast, both_seasons[0])
        self.answer(cast, both_seasons[0], **choice)
        assert (divisions_of(both_seasons[1]), self.warned(cast, both_seasons)) == (expected, [False, False])

    def test_nobody_is_moved_once_the_next_fixtures_are_out(self, cast, both_seasons):
        fixtures.publish_fixtures(cast.owner, both_seasons[1])
        self.reverse(cast, both_seasons[0])
        assert self.answer(cast, both_seasons[0], follow="yes").status_code == 409
        assert (divisions_of(both_seasons[1]), self.warned(cast, both_seasons)) == (["AX", "BY"], [True, True])


def test_following_the_table_keeps_a_players_entry_whole(cast):
    season = publish_season(cast, "A B", "X@Lion Y@Crown", kind="player", movers=1, options={"legs": 1})
    for division in season.divisions:
        play_out(cast, division)
    following = closing.close_season(cast.owner, season, "Next")
    match = match_between(season.divisions[1], "X", "Y")
    cast.enter(match, match.games[::-1])
    closing.settle_disagreements(cast.owner, season, follow=True)
    assert (divisions_of(following), entry_named(following.divisions[0], "Y").venue.name) == (["AY", "BX"], "Crown")
