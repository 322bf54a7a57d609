"""New event asks what kind of occasion it is, and then only what that needs."""

import re
from datetime import UTC, datetime

import pytest

from tests.support.pages import Page
from tournaments.competitions.forms.occasions import OCCASIONS
from tournaments.competitions.forms.questions import QUESTIONS
from tournaments.competitions.forms.scheme import criteria_on_offer
from tournaments.competitions.forms.settings import CompetitionForm
from tournaments.models import Competition
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme

NEW = "/clubs/red-lion/competitions/new/"


def form_of(cast, occasion):
    return Page(cast, cast.organiser, f"{NEW}?occasion={occasion}")


def create(cast, occasion, **changes):
    form_of(cast, occasion).press("Create and take entries", **{"name": "Night"} | changes)
    return Competition.objects.first()


@pytest.mark.parametrize(
    ("occasion", "format", "preset", "kind", "rule", "options"),
    [
        ("club-night", "swiss", "all-fours", "pair", MatchRule(), Options(rounds=3)),
        ("knockout", "knockout", "all-fours", "player", MatchRule(), Options()),
        (
            "caribbean-day",
            *("round-robin", "trinidad-tournament", "team", MatchRule("race-to", 17)),
            Options(rounds=3, groups=4, places=(1, 8), tables=4),
        ),
        ("setback-night", "round-robin", "setback", "pair", MatchRule("hands", 8), Options(rounds=4)),
    ],
)
def test_each_occasion_needs_only_a_name(cast, occasion, format, preset, kind, rule, options):
    page = form_of(cast, occasion)
    asked = page.html.partition("More options")[0].partition("<main")[2]
    assert len(re.findall(r'class="field[ "]', asked)) <= 7
    assert re.search(r"play \d rounds.* matches .* tables, in about", page.text)
    page.press("Create and take entries", name="Night")
    event = Competition.objects.get()
    made = (event.format, event.preset, event.entry_kind, event.match_rule, event.options)
    assert made == (format, preset, kind, rule, options)
    assert event.scheme.rank_by[0] == {"caribbean-day": "games_for", "setback-night": "game_points_for"}.get(
        occasion, "points"
    )


def test_an_event_with_a_fee_goes_on_to_its_amounts(cast):
    page = form_of(cast, "knockout").press("Create and take entries", name="Night", has_fee="on")
    assert (page.path, page.response.status_code) == (
        f"/competitions/{Competition.objects.get().pk}/money/settings/",
        200,
    )


def test_every_field_has_a_place_on_the_page(cast):
    form = CompetitionForm(None, Competition(club=cast.club), OCCASIONS["other"])
    assert set(form.fields) - set(QUESTIONS) == {"ready_made"}


def test_the_next_event_starts_from_the_last_ones_game_and_venue(cast):
    cast.draft(preset="other", game_name="Euchre", entry_kind="pair", venue="The Crown")
    event = create(cast, "knockout", online="True")
    assert (event.game_name, event.entry_kind, event.venue, event.online) == ("Euchre", "pair", "The Crown", False)


def test_a_setback_night_with_changing_partners_ranked_by_difference(cast):
    event = create(cast, "setback-night", format="progressive-drive", hands=6, ranked_by="difference", tables=3)
    made = (event.entry_kind, event.match_rule, event.scheme.rank_by[0], event.options.tables)
    assert made == ("player", MatchRule("hands", 6), "game_point_difference", 1)


def test_a_caribbean_day_at_a_game_with_no_hang_jack_is_not_ranked_by_them(cast):
    assert create(cast, "caribbean-day", preset="pitch").scheme.rank_by == ("games_for", "games_against", "wins")


def test_an_error_under_more_options_opens_them_and_keeps_what_was_typed(cast):
    typed = {"name": "Night", "starts_at": "2099-01-03T19:30", "entries_close_at": "2099-01-04T10:00"}
    page = form_of(cast, "knockout").press("Create and take entries", **typed)
    assert re.search(r'<details class="fold" open>\s*<summary>More options', page.html)
    assert 'id="id_entries_close_at_error">Entries must close by' in page.html
    assert ('value="2099-01-03T19:30"' in page.html, Competition.objects.count()) == (True, 0)


def test_saving_the_settings_unchanged_changes_nothing(cast):
    cast.club.time_zone = "America/New_York"
    cast.club.save()
    event = create(cast, "caribbean-day", starts_at="2099-07-04T10:00", venue="The hall")
    assert event.starts_at == datetime(2099, 7, 4, 14, tzinfo=UTC)
    before = Competition.objects.values().get()
    saved = Page(cast, cast.organiser, f"/competitions/{event.pk}/settings/").press("Save")
    assert (saved.path, Competition.objects.values().get()) == (event.get_absolute_url(), before)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "6 players play 3 rounds: 5 matches (one game each) on 2 tables"),
        ({"cap": 4}, "4 players play 2 rounds"),
        ({"preset": "other"}, "6 players play 3 rounds"),
        ({"preset": "nine-card-don"}, "Nine Card Don is played by pairs."),
        ({"best_of": 2}, "The best of 2 could end level."),
        ({"occasion": "caribbean-day", "places": 1}, "Teams that go on: "),
        ({"expected": 5000}, "less than or equal to 1024"),
    ],
)
def test_the_sentence_follows_the_form(cast, changes, words):
    form = {"format": "knockout", "entry_kind": "player", "preset": "pitch", "match_kind": "best-of", "online": "False"}
    path = "/clubs/red-lion/competitions/forecast/"
    assert words in cast.browser(cast.organiser).get(path, form | {"expected": 6} | changes).text


def test_only_the_tie_breaks_that_apply_are_offered(cast):
    def offered(**plan):
        return set(criteria_on_offer(cast.draft(**plan)))

    league = offered(format="round-robin")
    assert league.isdisjoint({"buchholz", "sonneborn_berger", "hang_jacks_for", "hang_jacks_against"})
    assert offered(format="swiss") - league == {"buchholz", "sonneborn_berger"}
    assert offered(format="round-robin", preset="trinidad") - league == {"hang_jacks_for", "hang_jacks_against"}
    assert offered(format="round-robin", scheme=Scheme(rank_by=("wins", "buchholz"))) - league == {"buchholz"}
    by_hands = offered(format="drive", match_rule=MatchRule("hands", 8))
    assert by_hands == {"points", "wins", "head_to_head", "game_points_for", "game_point_difference"}


def test_a_night_of_hands_scores_its_byes_in_points(cast):
    night = cast.draft(format="drive", match_rule=MatchRule("hands", 8))
    page = Page(cast, cast.owner, f"/competitions/{night.pk}/table-points/")
    assert "games for" not in page.text
    assert "Give both" in page.press("Save", bye_points_for=9).text
    page.press("Save", bye_points_for=9, bye_points_against=-2)
    night.refresh_from_db()
    assert (night.scheme.bye_points, night.scheme.walkover_points) == ((9, -2), None)
