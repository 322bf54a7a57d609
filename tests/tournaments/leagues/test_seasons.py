"""Seasons are set up, published, played and closed, and a series totals its events."""

from dataclasses import replace
from datetime import UTC, date
from html import unescape

import pytest

from core.errors import Conflict
from tests.support.cast import entry_named, match_between, matches_of, places
from tests.tournaments.leagues.scenes import (
    draft_season,
    events_in,
    london,
    names_in,
    notice_texts,
    play_out,
    publish_season,
)
from tournaments.competitions.entries import registration, team_line_ups, teams, withdrawals
from tournaments.competitions.setup import current_settings
from tournaments.leagues import closing, feeds, fixtures, seasons, series
from tournaments.leagues.division_summary import DivisionSummary
from tournaments.leagues.scheduling import rescheduling
from tournaments.models import Match, Series, Team
from tournaments.pairing.ranking.points_race import PointsRace
from tournaments.pairing.ranking.schemes import READY_MADE
from tournaments.results import reports
from tournaments.results.match_score import GameScore, Score


def test_eight_oclock_stays_eight_oclock_when_the_clocks_change(cast):
    division = publish_season(cast, "A B").divisions[0]
    times = ["2026-10-20T19:00:00+00:00", "2026-10-27T20:00:00+00:00"]
    assert [match.starts_at.isoformat() for match in matches_of(division)] == times
    assert [
        event.dtstart.value.astimezone(UTC).isoformat() for event in events_in(cast, feeds.feed_path(division))
    ] == times
    for path in (f"/divisions/{division.pk}/?view=fixtures", f"/divisions/{division.pk}/embed/?view=fixtures"):
        page = cast.browser(None).get(path).content.decode()
        assert '"2026-10-20T20:00:00+01:00">Tue 20 Oct 2026, 20:00 BST' in page
        assert '"2026-10-27T20:00:00+00:00">Tue 27 Oct 2026, 20:00 GMT' in page


def test_seven_teams_do_not_fit_twelve_weeks_and_nothing_is_dated(cast):
    season, api = draft_season(cast, "A B C D E F G", weeks=12), cast.api(cast.owner)
    assert (
        b"need 14 weeks, and the season has 12"
        in cast.browser(cast.owner).get(f"/seasons/{season.pk}/fixtures/").content
    )
    for method, route in (("GET", "draft"), ("POST", "start")):
        answer = api(method, f"/seasons/{season.pk}/{route}")
        assert (answer.status_code, answer.json()["weeks_needed"]) == (409, 14)
    assert (Match.objects.count(), seasons.reload_season(season).state) == (0, "draft")


def test_a_shared_pub_has_one_match_a_night_in_league_and_cup_and_after_a_move(cast):
    season = publish_season(cast, "A@Lion B@Crown C@Swan D@Bell", "E@lion F@Crown G@Swan", has_cup=True)
    for competition in (season.cup, season.cup, season.cup):
        cast.tasks.sweep()
        play_out(cast, competition, round=min(match.round for match in matches_of(competition, state="ready")))
    hosted = [(match.starts_at, match.venue_id) for match in Match.objects.exclude(venue=None)]
    assert len(hosted) == len(set(hosted)) >= 12 + 6 + 5

    one, other = Match.objects.filter(venue__name="Lion", state="ready").order_by("pk")[::3][:2]
    with pytest.raises(Conflict, match="Lion has another match that night"):
        rescheduling.move_match(cast.owner, one, other.starts_at.replace(hour=15))
    rescheduling.move_match(cast.owner, one, other.starts_at, anyway=True)
    assert Match.objects.get(pk=one.pk).starts_at == other.starts_at


def test_a_season_through_the_api_is_published_as_it_was_drafted(cast):
    api = cast.api(cast.owner)
    body = {"league": "Don", "name": "Winter", "scheme": "don", "starts_on": "2026-12-14", "weekday": 3}
    season = api.ok(
        "POST", "/clubs/red-lion/seasons", body | {"divisions": ["Premier", "First"], "blank_weeks": ["2026-12-25"]}
    )
    for division, names in zip(season["divisions"], ("ABC", "DE"), strict=True):
        for name in names:
            entry = api.ok("POST", f"/competitions/{division['id']}/entries", {"name": name})
            api.ok("PUT", f"/entries/{entry['id']}/venue", {"venue": "The Lion" if name in "AD" else ""})
    route, top = f"/seasons/{season['id']}", season["divisions"][0]["id"]
    weeks = api.ok("GET", f"{route}/draft")["items"]
    assert [week["starts_at"][:16] for week in weeks[:2]] == ["2026-12-17T20:00", "2026-12-31T20:00"]

    assert api.ok("POST", f"{route}/start")["state"] == "running"
    seen = [
        each["entries"]
        for week in weeks
        for each in week["fixtures"]
        if each["division"] == top and all(each["entries"])
    ]
    assert [match["entries"] for match in api.ok("GET", f"/competitions/{top}/matches")["items"]] == seen
    assert [api(*call).status_code for call in (("POST", f"{route}/start"), ("PATCH", route, {"weekday": 0}))] == [
        409,
        409,
    ]
    assert api.ok("PATCH", route, {"movers": 1})["movers"] == 1


def test_only_the_embed_can_be_framed_and_it_has_nothing_to_press(cast):
    division = publish_season(cast, "A B").divisions[0]
    page, embed = (cast.browser(cast.owner).get(f"/divisions/{division.pk}/{rest}") for rest in ("", "embed/"))
    assert ("frame-ancestors 'none'" in page["Content-Security-Policy"], "X-Frame-Options" in page) == (True, True)
    assert ("frame-ancestors *" in embed["Content-Security-Policy"], "X-Frame-Options" in embed) == (True, False)
    assert not any(tag in embed.content for tag in (b"<script", b"<form", b"Owner"))


def test_play_offs_decide_promotion_and_an_organiser_can_overrule_the_proposal(cast):
    season = publish_season(cast, "A B C D", "W X Y Z", movers=1, options={"legs": 1, "qualifiers": 2})
    top, lower = season.divisions
    for division in season.divisions:
        play_out(cast, division, stage__number=1)
    assert [row["zone"] for row in DivisionSummary(season, top).table] == ["Play-offs", "Play-offs", "", "Relegation"]
    assert [row["form"] for row in DivisionSummary(season, top).table][::3] == [["Won"] * 3, ["Lost"] * 3]
    with pytest.raises(Conflict, match="Division 1 has not finished"):
        closing.close_season(cast.owner, season, "Next")
    assert match_between(lower, "W", "X", stage__number=2).starts_at == london("2026-11-10 20:00")
    play_out(cast, top)
    cast.beat(lower, "X", "W", (2, 1))

    following = closing.close_season(cast.owner, season, "Next", moves={entry_named(lower, "Z").pk: None})
    assert [names_in(each) for each in following.divisions] == ["ABCX", "DWY"]
    assert (following.starts_on, following.divisions[1].options.qualifiers) == (date(2027, 10, 19), 2)
    with pytest.raises(Conflict, match="already closed"):
        closing.close_season(cast.owner, season, "Again")


def test_a_team_that_leaves_early_is_struck_from_its_division(cast):
    division = publish_season(cast, "A B C D").divisions[0]
    play_out(cast, division, round=1)
    withdrawals.withdraw(cast.owner, entry_named(division, "A"))
    play_out(cast, division)
    assert places(division) == [(1, "B"), (2, "C"), (3, "D")]


def test_a_leavers_walkovers_reach_the_table_and_the_form_guide_a_week_at_a_time(cast):
    division = publish_season(cast, "A B C D").divisions[0]
    play_out(cast, division, round__lte=3)
    withdrawals.withdraw(cast.owner, entry_named(division, "B"))
    for week in range(3, 7):
        play_out(cast, division, round=week)
        rows = DivisionSummary(seasons.reload_season(division.season), division).table
        assert [(row["played"], len(row["form"])) for row in rows] == [(week, min(week, 5))] * 4


def test_a_late_team_gets_every_fixture_and_a_new_pub_takes_the_home_matches_to_come(cast, clock):
    division = publish_season(cast, "A@Lion B@Crown C@Swan").divisions[0]
    clock("2026-10-21 12:00")
    lists = {f"name_{division.pk}": "Division 1", f"entries_{division.pk}": "A@Lion\nB @ Bell\nC @ Swan\nLate@The Lion"}
    assert cast.browser(cast.owner).post(f"/seasons/{division.season_id}/divisions/", lists).status_code == 302
    coming = [match for match in matches_of(division) if match.starts_at > london("2026-10-21 12:00")]
    nights = [(match.starts_at, each) for match in coming for each in (match.venue.name, *map(str, match.sides.all()))]
    assert (len(matches_of(division)), len(coming), len(set(nights))) == (12, 11, 33)
    assert {match.venue.name for match in coming} == {"Lion", "Bell", "Swan"}


def test_an_entry_that_withdraws_leaves_the_cup_and_its_opponents_are_told(cast):
    cast.player_of(cast.member)
    season = publish_season(cast, "Member B", kind="player", has_cup=True)
    cast.tasks.sweep()
    withdrawals.withdraw(cast.owner, entry_named(season.divisions[0], "B"))
    for _ in range(2):
        cast.tasks.sweep()
    assert [text.split(": ")[1].split(" (")[0] for text in notice_texts(cast.member)[-3:]] == ["called off"] * 2 + [
        "a walkover to Member"
    ]


class TestEligibility:
    @pytest.fixture
    def scene(self, cast):
        season = draft_season(cast, "Kings Queens", "Aces Jacks", squad_limit=3, rating_cap=1600)
        captain, (star,) = cast.player_of(cast.member), cast.players(["Star"], rating=1800)
        people = {player.name: player for player in (captain, star, *cast.players("ABCD"))}
        for name, squad in (("Kings", ["Member", "Star", "A"]), ("Queens", "BC")):
            self.squad(cast, name, [people[each] for each in squad])
        fixtures.publish_fixtures(cast.owner, season)
        return season, people

    def squad(self, cast, name, players):
        teams.save_team(cast.owner, Team.objects.get(name=name), name, players, players[0])

    def card(self, match, kings, queens):
        line_ups = [[each.pk for each in (kings if str(side) == "Kings" else queens)] for side in match.sides.all()]
        return Score(by_game=[GameScore(points=[1, 0], line_ups=line_ups)] * 3)

    def test_a_card_is_shown_whole_to_the_other_side_and_reopens_as_it_was_sent(self, cast, clock, scene):
        season, people = scene
        match = matches_of(season.divisions[0])[0]
        card = self.card(match, [people["Member"], people["A"]], [people["B"], people["C"]])
        with pytest.raises(Conflict, match="not until 20 October"):
            reports.report_score(cast.member, match, card)
        clock("2026-10-20 22:00")
        reports.report_score(cast.member, match, card)
        page = cast.browser(None).get(match.get_absolute_url()).content.decode()
        assert ("Game 3" in page, "A &amp; Member" in page) == (True, True)
        form = cast.browser(cast.member).get(f"/matches/{match.pk}/games/").context["form"]
        assert [form[name].value() for name in ("points_2_0", "player_2_0_1")] == [1, card.by_game[2].line_ups[0][1]]

    def test_a_squad_has_a_limit_and_nobody_is_in_two(self, cast, scene):
        _, people = scene
        with pytest.raises(Conflict, match="at most 3 players"):
            self.squad(cast, "Kings", [people[each] for each in ("Member", "Star", "A", "D")])
        with pytest.raises(Conflict, match="A already plays in Division 1"):
            self.squad(cast, "Aces", [people["A"]])

    def test_the_rating_cap_binds_a_line_up_and_a_match_card_but_not_an_organiser(self, cast, scene):
        season, people = scene
        match, strong = matches_of(season.divisions[0])[0], [people["Member"], people["Star"]]
        card = self.card(match, strong, [people["B"], people["C"]])
        with pytest.raises(Conflict, match="is 1650, over the limit of 1600"):
            team_line_ups.set_line_ups(cast.member, match, entry_named(season.divisions[0], "Kings").pk, {1: strong})
        with pytest.raises(Conflict, match="over the limit"):
            reports.report_score(cast.member, match, card)
        cast.enter(match, by_game=card.by_game)
        assert {
            (line.name, line.games)
            for line in DivisionSummary(season, season.divisions[0]).averages
            if line.entry == "Kings"
        } == {("Member", 3), ("Star", 3)}

    def test_someone_who_has_played_for_one_team_needs_transfers_to_play_for_another(self, cast, scene):
        season, people = scene
        first, second = matches_of(season.divisions[0])
        cast.enter(first, by_game=self.card(first, [people["Member"], people["A"]], [people["B"], people["C"]]).by_game)
        self.squad(cast, "Queens", [people["C"], people["D"]])
        self.squad(cast, "Kings", [people["Member"], people["B"]])
        named = (
            cast.member,
            second,
            entry_named(season.divisions[0], "Kings").pk,
            {1: [people["Member"], people["B"]]},
        )
        with pytest.raises(Conflict, match="B has played for Queens this season"):
            team_line_ups.set_line_ups(*named)
        seasons.change_season(cast.owner, season, {"transfers": True})
        team_line_ups.set_line_ups(*named)
        assert second.sides.filter(picks__player=people["B"]).exists()


def test_a_series_totals_finished_events_and_follows_a_correction(cast):
    players = cast.players("ABC")
    nights = [cast.started(field, format="round-robin") for field in (players, players[:2], players)]
    for night in nights[:2]:
        cast.favourites_win(night)
    race = series.save_series(
        cast.owner, Series(club=cast.club), "Winter", PointsRace([10, 5], 1, 2), [each.pk for each in nights]
    )

    def totals():
        return [
            (each["player"], each["points"])
            for each in cast.api(cast.member).ok("GET", f"/series/{race.pk}/standings")["items"]
        ]

    a, b, c = (player.pk for player in players)
    assert totals() == [(a, 14 + 13), (b, 8 + 7), (c, 2)]
    (match,) = matches_of(nights[1])
    cast.enter(match, absent=[entry_named(nights[1], "A").pk])
    assert totals() == [(b, 8 + 12), (a, 14), (c, 2)]


def test_every_page_of_a_league_match_is_under_the_leagues_tab(cast):
    match = matches_of(publish_season(cast, "A B").divisions[0])[0]
    for rest in ("", "time/", "games/"):
        page = cast.browser(cast.owner).get(match.get_absolute_url() + rest).text
        assert ('aria-current="page">Leagues' in page, 'aria-current="page">Events' in page) == (True, False)


def test_a_teams_embed_shows_only_its_own_fixtures(cast):
    division, visitor = publish_season(cast, "A B C D").divisions[0], cast.browser(None)
    page = visitor.get(f"/divisions/{division.pk}/?view=fixtures&entry={entry_named(division, 'A').pk}")
    embed = visitor.get(unescape(page.context["embed_code"].split('"')[1]))
    assert (embed.text.count('class="fixture"'), "Division 1: A</a>" in embed.text) == (6, True)


def post_entries(cast, division, lines):
    form = {f"name_{division.pk}": "Division 1", f"entries_{division.pk}": lines}
    return cast.browser(cast.owner).post(f"/seasons/{division.season_id}/divisions/", form)


def test_a_name_that_is_changed_on_the_list_is_pointed_to_renaming(cast):
    division = publish_season(cast, "A B").divisions[0]
    assert "To rename, replace or withdraw an entry" in post_entries(cast, division, "Aces\nB").text
    assert names_in(division) == "AB"


def test_the_list_keeps_namesakes_and_names_that_contain_its_separators(cast):
    division = draft_season(cast, "", kind="player").divisions[0]
    for player in cast.players(["Ann Lee", "Ann Lee", "Bo & Co @ Home"]):
        registration.enter(cast.owner, division, [player])
    before = list(division.entries.all())
    assert post_entries(cast, division, "Ann Lee\nAnn Lee\nBo & Co @ Home").status_code == 302
    assert list(division.entries.all()) == before
    assert "Cy is on the list twice" in post_entries(cast, division, "Cy\nCy").text


def test_a_list_from_a_stale_page_does_not_drop_an_entry_that_was_added_since(cast):
    division, owner = draft_season(cast, "A B").divisions[0], cast.browser(cast.owner)
    path = f"/seasons/{division.season_id}/divisions/"
    form = owner.get(path).context["form"]
    registration.enter(cast.organiser, division, title="C")
    answer = owner.post(path, {field.name: field.value() for field in form} | {"seen": form.seen})
    assert ("changed while you had the page open" in answer.text, names_in(division)) == (True, "ABC")


def test_fixtures_can_be_taken_back_and_published_again_until_a_match_has_a_result(cast):
    season, owner = publish_season(cast, "A B C", has_cup=True), cast.browser(cast.owner)
    path = f"/seasons/{season.pk}/take-back/"
    assert path in owner.get(f"/seasons/{season.pk}/settings/").text
    owner.post(path)
    assert (seasons.reload_season(season).state, seasons.reload_season(season).cup, Match.objects.count()) == (
        "draft",
        None,
        0,
    )
    fixtures.publish_fixtures(cast.owner, season)
    play_out(cast, seasons.reload_season(season).cup, round=1)
    assert (owner.post(path).status_code, Match.objects.count()) == (409, 6 + 3)


@pytest.mark.parametrize("late", [False, True])
def test_a_late_team_ends_with_the_table_that_it_would_have_had_from_the_start(cast, late):
    """Byes count as wins, and C withdraws after half its matches. A wins every match that it plays."""
    season = draft_season(cast, "B C D E F" if late else "A B C D E F", options={"legs": 1})
    seasons.set_scheme(cast.owner, season, READY_MADE["caribbean"].scheme)
    fixtures.publish_fixtures(cast.owner, season)
    division = seasons.reload_season(season).divisions[0]
    for rival in "BDE":
        cast.beat(division, *sorted(["C", rival]), (2, 1))
    withdrawals.withdraw(cast.owner, entry_named(division, "C"))
    if late:
        post_entries(cast, division, "\n".join("ABCDEF"))
    play_out(cast, division)
    rows = DivisionSummary(seasons.reload_season(season), division).table
    assert {row["entry"].name: (row["played"], row["results"][0]) for row in rows} == {
        name: (5, wins) for name, wins in zip("ABCDEF", (5, 4, 2, 2, 1, 1), strict=True)
    }


def test_the_api_refuses_a_number_of_rounds_for_a_season(cast):
    body = {"league": "Don", "name": "Winter", "scheme": "don", "starts_on": "2026-12-14", "rounds": 3}
    assert cast.api(cast.owner)("POST", "/clubs/red-lion/seasons", body).json()["detail"].startswith("rounds:")


@pytest.mark.parametrize("change", [None, {"house_rules": {"target": 9}}, {"rated": False}])
def test_a_drafts_settings_are_saved_only_from_a_page_that_is_up_to_date(cast, change):
    season, owner = draft_season(cast, "A B"), cast.browser(cast.owner)
    path = f"/seasons/{season.pk}/settings/"
    form = owner.get(path).context["form"]
    sent = {field.html_name: field.value() for field in (*form, *form.rules) if field.value() and field.name != "game"}
    if change:
        seasons.change_season(cast.organiser, season, {}, replace(current_settings(season.divisions[0]), **change))
    owner.post(path, sent | {"name": "Winter", "online": "False", "play_offs": 0, "seen": form.seen})
    assert seasons.reload_season(season).name == ("2026–27" if change else "Winter")
