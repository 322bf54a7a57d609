"""Link previews, text for a chat, and the poster."""

import re
from datetime import UTC, date, datetime
from html import unescape

from django.contrib.staticfiles import finders

from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import publish_season
from tournaments.clubs import founding, invitations, private_links
from tournaments.competitions.sharing import chat_text
from tournaments.competitions.snapshots import load_snapshots
from tournaments.leagues.scheduling import rescheduling
from tournaments.models import Competition
from tournaments.pairing.match_rules import MatchRule
from tournaments.templatetags.display import qr_code


def head_of(response):
    return response.text.partition("</head>")[0]


def preview_of(response):
    return {name: unescape(text) for name, text in re.findall(r'"og:(\w+)" content="([^"]*)"', head_of(response))}


def texts_of(*competitions, today=date(2026, 1, 1)):
    snapshots = load_snapshots([Competition.objects.get(pk=each.pk) for each in competitions])
    return dict(chat_text.chat_texts("Title", snapshots, today))


def test_a_public_events_preview_says_what_when_and_where(cast, settings):
    settings.SITE_URL = "https://cards.example.org"
    cup = cast.draft(
        name='"Jack" & <Game>',
        starts_at=datetime(2099, 7, 4, 19, 30, tzinfo=UTC),
        venue="The Crown",
        description="Bring\ncards.",
    )
    for viewer in (None, cast.owner):
        preview = preview_of(cast.browser(viewer).get(cup.get_absolute_url()))
        assert preview["title"] == '"Jack" & <Game> · Red Lion'
        assert preview["description"] == (
            "Saturday 4 July 2099 at 19:30 · The Crown · All Fours · Knockout. Entries are open. Bring cards."
        )
        assert preview["url"] == f"https://cards.example.org/competitions/{cup.pk}/"
        assert preview["image"] == f"https://cards.example.org{settings.STATIC_URL}core/preview.png"
    assert finders.find("core/preview.png")


def test_a_personal_link_names_nobody_in_its_title_or_preview(cast):
    (player,) = cast.players(["Zebedee"])
    for path in (private_links.path_for(player), *map(invitations.invitation_path, (player, cast.club))):
        page = cast.browser(None).get(path)
        assert (page.status_code, "noindex" in head_of(page), "url" in preview_of(page)) == (200, True, False)
        assert not re.search("Zebedee|Red Lion", head_of(page)), path


def test_a_private_club_shows_nothing_to_a_chat_or_to_a_members_share_button(cast):
    cup = cast.started(cast.players(["Zebedee", "B"]), name="Secret Cup", venue="Secret Hall")
    founding.update_club(cast.owner, cast.club, name="Secret Club", is_public=False, time_zone="UTC")
    match, event = matches_of(cup)[0].get_absolute_url(), cup.get_absolute_url()
    for path in (cast.club.get_absolute_url(), event, f"{event}enter/", match, f"{match}slip/"):
        assert not re.search("Secret|Zebedee", cast.browser(None).get(path, follow=True).text), path
        shared = preview_of(cast.browser(cast.member).get(path, follow=True))
        assert (shared["title"], "Secret" in str(shared)) == ("All Fours", False), path


def test_a_round_robins_texts(cast):
    league = cast.started(cast.players("ABCD"), format="round-robin", best_of=3)
    assert texts_of(league) == {"fixtures": "Title\nThe next fixtures\n\nRound 1\nA v D\nB v C"}
    cast.beat(league, "D", "A", (2, 1))
    second = matches_of(league, round=1)[1]
    cast.enter(second, absent=[second.sides.all()[1].entry_id])
    assert texts_of(league) == {
        "fixtures": "Title\nThe next fixtures\n\nRound 2\nD v C\nA v B",
        "results": "Title\nLatest results\n\nRound 1\nA 1, D 2\nB v C: walkover to B",
        "table": "Title\nThe table\n\nTable points\n1. B: 2 (played 1)\n2. D: 2 (played 1)\n"
        "3. A: 0 (played 1)\n4. C: 0 (played 1)",
    }


def test_a_finished_knockout_of_hands_gives_its_winner_and_its_points(cast):
    cup = cast.started(cast.players("AB"), preset="setback", match_rule=MatchRule("hands", 4))
    cast.enter(matches_of(cup)[0], points=[-3, 9])
    assert texts_of(cup) == {"results": "Title\nLatest results\n\nWon by B\n\nFinal\nA −3, B 9"}


def test_a_score_does_not_run_into_a_name_that_ends_in_a_number(cast):
    cup = cast.started(cast.players(["Crown 2", "Anchor"]), best_of=3)
    cast.beat(cup, "Crown 2", "Anchor", (2, 1))
    assert set(texts_of(cup)["results"].splitlines()[-1].split(", ")) == {"Crown 2: 2", "Anchor: 1"}


def test_a_long_list_is_cut_short(cast, monkeypatch):
    monkeypatch.setattr(chat_text, "MAX_LINES", 1)
    assert texts_of(cast.started(cast.players("ABCD")))["fixtures"].endswith("Semi-final\nA v D\n…and 1 more")


def test_a_seasons_texts_give_one_week(cast):
    season = publish_season(cast, "Kings@Crown Jacks@Swan", starts_on=date(2099, 1, 6))
    (division,) = season.divisions
    first, second = matches_of(division)
    home, away = first.sides.all()
    night = f"Tuesday 6 January, 20:00\n{home} v {away} ({home.entry.venue})"
    assert texts_of(division, today=date(2098, 12, 30))["fixtures"] == f"Title\nThe next fixtures\n\n{night}"
    assert texts_of(division, today=date(2099, 1, 6))["fixtures"] == f"Title\nThis week’s fixtures\n\n{night}"
    for path in (season.get_absolute_url(), f"/divisions/{division.pk}/"):
        assert f"{night}&#10;&#10;http://testserver{path}" in cast.browser(None).get(path).text
    rescheduling.postpone_match(cast.owner, second)
    assert texts_of(division, today=date(2099, 1, 7))["fixtures"].endswith(f"{away} v {home} (postponed)")
    for match in (first, second):
        cast.enter(match, absent=[match.sides.all()[1].entry_id])
    results = [texts_of(division, today=date(2099, 1, day))["results"] for day in (12, 13)]
    assert [text.splitlines()[-1] for text in results] == [
        *(f"{home} v {away}: walkover to {home}", f"{away} v {home}: walkover to {away}")
    ]


def test_the_posters_code_opens_the_event(cast, settings):
    settings.SITE_URL = "https://cards.example.org"
    cup = cast.draft()
    poster = cast.browser(cast.scorer).get(f"/competitions/{cup.pk}/poster/").text
    assert qr_code(f"https://cards.example.org/competitions/{cup.pk}/") in poster
    assert "Scan to enter" in poster
