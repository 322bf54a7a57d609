"""A game that the engine does not know."""

import pytest

from core.errors import Conflict, Invalid
from tests.support.cast import matches_of, places
from tests.tournaments.hall.scenes import under_way
from tournaments.clubs import private_links
from tournaments.competitions import setup
from tournaments.competitions.matches.online_matches import set_online
from tournaments.hall.views.printing import LAYOUTS
from tournaments.results.match_score import GameScore

EUCHRE = {"preset": "other", "game_name": "Euchre"}


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"game_name": " "}, "what the game is called"),
        ({"game_name": "x" * 41}, "40 characters"),
        ({"online": True}, "real cards"),
        ({"house_rules": {"target": 10}}, "cannot have 'target'"),
        ({"house_rules": {"players": 5}}, "not one of 2, 3, 4"),
        ({"preset": "setback"}, "Only the preset 'other'"),
    ],
)
def test_an_impossible_setting_says_why(cast, settings, reason):
    body = {"name": "Night", "format": "swiss", **EUCHRE} | settings
    answer = cast.api(cast.owner)("POST", "/clubs/red-lion/competitions", body)
    assert answer.status_code == 422
    assert reason in answer.json()["detail"]


def test_it_takes_any_score_and_rates_it(cast):
    a, b, c, d = cast.players("ABCD")
    cup = cast.started([[a, b], [c, d]], best_of=3, **EUCHRE)
    (match,) = matches_of(cup)
    with pytest.raises(Invalid, match="the match ends when a side has won 2 games"):
        cast.enter(match, [3, 0])
    cast.enter(match, by_game=[GameScore(points=points) for points in ([1, 0], [-250, 5000], [3, 121])])
    assert places(cup) == [(1, "C & D"), (2, "A & B")]
    assert cast.ratings("pairs")["C"] > 1500
    again = setup.create_competition(cast.owner, cast.club, setup.current_settings(cup))
    assert (again.game_title, again.rules) == ("Euchre", {"players": 4, "partnerships": True})


def test_every_page_opens_and_none_offers_a_pad_a_table_or_rules(cast):
    field = cast.players("ABCD")
    night = under_way(cast, field, 2, format="round-robin", **EUCHRE)
    played, match, *_ = matches_of(night)
    cast.enter(played, points=[121, 97])
    browser, event, link = (
        cast.browser(cast.owner),
        night.get_absolute_url(),
        private_links.path_for(match.sides.all()[0].players[0]),
    )
    paths = [event, link, f"{link}matches/{match.pk}/", "/clubs/red-lion/", field[0].get_absolute_url()]
    paths += [
        f"{event}{page}/" for page in ("settings", "desk", "board", "screen", *(f"print/{name}" for name in LAYOUTS))
    ]
    paths += [f"/matches/{each.pk}/{page}" for each in (played, match) for page in ("", "games/")]
    for path in paths:
        page = browser.get(path, follow=True)
        assert page.status_code == 200, path
        assert [
            words for words in (f"/{match.pk}/scorepad/", f"{event}rules/", "match online") if words in page.text
        ] == [], path
    assert "Euchre" in browser.get(event).text
    for path in (f"{event}rules/", f"/matches/{match.pk}/scorepad/", f"{link}matches/{match.pk}/scorepad/taps/"):
        assert "does not know the rules of Euchre" in browser.get(path, follow=True).text, path
    assert browser.get("/rules/other/").status_code == 404
    with pytest.raises(Conflict, match="real cards"):
        set_online(cast.owner, match, True)


def test_a_league_plays_it_and_imports_its_results(cast):
    body = {"name": "Winter", "league": "Crib", "starts_on": "2024-01-02", "games": 5, "entry_kind": "team", **EUCHRE}
    season = cast.api(cast.owner).ok("POST", "/clubs/red-lion/seasons", body)
    division = cast.club.competitions.get()
    for page in ("", "settings/"):
        text = cast.browser(cast.owner).get(f"/seasons/{season['id']}/{page}").text
        assert "Euchre" in text
        assert f"/competitions/{division.pk}/rules/" not in text
    cast.imported("fixtures", "home,away,score,points\nSwan,Plough,3-2,5-900\n", into=division)
    assert places(division) == [(1, "Swan"), (2, "Plough")]
