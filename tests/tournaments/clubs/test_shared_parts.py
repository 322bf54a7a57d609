"""Much-watched pages are rendered once for each change, are never stale, and show nobody another person's parts."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape

from games.models import Table
from tests.support.cast import entry_named, matches_of
from tests.support.concurrency import run_concurrently
from tests.tournaments.hall.scenes import under_way
from tests.tournaments.leagues.scenes import publish_season
from tournaments.clubs import founding
from tournaments.clubs.locking import lock_club
from tournaments.clubs.views import shared_parts
from tournaments.competitions import layout
from tournaments.competitions.entries import replacement
from tournaments.competitions.progress import organiser_changes
from tournaments.models import Competition, Match, User


@pytest.fixture
def renders(monkeypatch):
    """Return a list that gets the template's name whenever a part is rendered."""
    rendered, render = [], shared_parts.render_to_string

    def counting(template, *arguments):
        rendered.append(template)
        return render(template, *arguments)

    monkeypatch.setattr(shared_parts, "render_to_string", counting)
    return rendered


@pytest.fixture(autouse=True)
def public_club(cast):
    set_public(cast, True)


def set_public(cast, is_public):
    founding.update_club(cast.owner, cast.club, name=cast.club.name, is_public=is_public, time_zone="UTC")


def with_member(cast, **settings):
    """Start an event between the cast's member, Bea, Cy and Di."""
    return cast.started([cast.player_of(cast.member), *cast.players(["Bea", "Cy", "Di"])], **settings)


def watched_page(cast, kind):
    """Return a competition that has an entry called Ann, and the address of one of its much-watched pages."""
    if kind in ("division", "embed"):
        division = publish_season(cast, "Ann Bea Cy Di").divisions[0]
        name = "leagues:division" if kind == "division" else "leagues:embed"
        return division, reverse(name, args=[division.pk])
    competition = under_way(cast, cast.players(["Ann", "Bea", "Cy", "Di"]), 2, format="round-robin", best_of=3)
    return competition, reverse("hall:screen" if kind == "screen" else "competitions:detail", args=[competition.pk])


def highlighted(page):
    return re.findall(r'class="(?:side[^"]* )?own".*?<(?:span|a href[^>]*)>([^<]*)<', page.text, re.DOTALL)


@pytest.mark.parametrize("kind", ["competition", "division", "embed", "screen"])
def test_a_page_is_rendered_once_for_each_change_and_only_for_those_who_may_see_it(cast, renders, kind):
    competition, address = watched_page(cast, kind)
    viewers = [cast.browser(user) for user in (None, cast.member, cast.outsider)]

    def fetch_all():
        renders.clear()
        pages = [viewer.get(address).text for viewer in viewers]
        assert renders
        assert len(renders) == len(set(renders))
        return pages

    before = fetch_all()
    assert all("Ann" in page for page in before)
    replacement.rename_entry(cast.owner, entry_named(competition, "Ann"), "Zelda")
    assert all("Zelda" in page for page in fetch_all())
    cast.enter(matches_of(competition, state="ready")[0], [2, 1])
    fetch_all()

    set_public(cast, False)
    visitor, member, outsider = viewers
    assert ("Zelda" in member.get(address).text) == (kind != "embed")
    assert [viewer.get(address).status_code in (302, 404) for viewer in (visitor, outsider)] == [True, True]


def test_requests_that_arrive_together_share_one_rendering(cast, renders, monkeypatch):
    address, list_tabs = with_member(cast).get_absolute_url(), layout.list_tabs

    def slow_tabs(snapshot):
        # Without this, the first request might finish before the others began.
        time.sleep(0.2)
        return list_tabs(snapshot)

    monkeypatch.setattr(layout, "list_tabs", slow_tabs)
    pages = run_concurrently(*(partial(cast.browser(None).get, address) for _ in range(8)))
    assert (["Bea" in page.text for page in pages], len(renders)) == ([True] * 8, 1)


def test_two_hundred_threads_wait_for_one_build(cast):
    competition, builds = Competition.objects.select_related("club").get(pk=cast.draft().pk), []

    def build():
        builds.append(time.sleep(0.2))
        return "part"

    with ThreadPoolExecutor(200) as pool:
        parts = list(pool.map(lambda _: shared_parts.get_or_build(competition, (), build), range(200)))
    assert (parts, len(builds)) == (["part"] * 200, 1)


def test_a_slow_request_from_before_a_change_does_not_put_back_an_old_part(cast):
    load = partial(Competition.objects.select_related("club").get, pk=cast.draft().pk)
    before = load()
    with lock_club(cast.club):
        pass
    assert shared_parts.get_or_build(load(), (), lambda: "new") == "new"
    assert shared_parts.get_or_build(before, (), lambda: "old") == "new"
    assert shared_parts.get_or_build(load(), (), lambda: "again") == "new"


def test_a_shared_page_reads_no_matches_whatever_else_is_in_its_address(cast, renders):
    address = with_member(cast, format="round-robin").get_absolute_url()
    cast.browser(None).get(f"{address}?view=table")
    for user, most in ((None, 3), (cast.member, 10)):
        browser = cast.browser(user)
        with CaptureQueriesContext(connection) as queries:
            assert "Bea" in browser.get(f"{address}?view=table&from=poster").text
        assert len(queries) <= most, queries[:]
        assert not [query for query in queries if 'FROM "tournaments_side"' in query["sql"]]
    assert len(renders) == 1


@pytest.mark.parametrize("tab", ["matches", "table"])
def test_only_the_viewer_has_their_own_entry_highlighted(cast, renders, tab):
    address = f"{with_member(cast, format='round-robin').get_absolute_url()}?view={tab}"
    pages = [cast.browser(user).get(address) for user in (cast.member, None, cast.outsider, cast.member)]
    assert ([highlighted(page) for page in pages], len(renders)) == ([["Member"], [], [], ["Member"]], 1)


def test_a_name_cannot_pass_for_a_marker(cast):
    competition = with_member(cast)
    name = f'class="a" data-entries="{entry_named(competition, "Member").pk}"'
    replacement.rename_entry(cast.owner, entry_named(competition, "Bea"), name)
    assert escape(name) in cast.browser(cast.member).get(competition.get_absolute_url()).text


def test_an_officials_buttons_and_form_keys_reach_nobody_else(cast):
    competition = with_member(cast, format="own-fixtures")
    organiser_changes.add_fixture(cast.owner, competition, 1, [entry.pk for entry in competition.entries.all()[:2]])
    organiser_changes.deduct_points(cast.owner, entry_named(competition, "Bea"), 1, "Late")
    for tab, button in (("matches", "Enter result"), ("table", "Take back")):
        address = f"{competition.get_absolute_url()}?view={tab}"
        for user in (cast.organiser, cast.member, None, cast.organiser):
            text = cast.browser(user).get(address).text
            private = [button in text, "Add a fixture" in text, "csrfmiddlewaretoken" in text, "form_key" in text]
            assert private == [user == cast.organiser] * 4


def test_an_officials_forms_carry_their_own_token(cast):
    competition, browser = with_member(cast, format="own-fixtures"), Client(enforce_csrf_checks=True)
    browser.force_login(cast.organiser)
    page = browser.get(competition.get_absolute_url()).text
    fields = dict(re.findall(r'name="(csrfmiddlewaretoken|form_key|seen)" value="([^"]*)"', page))
    assert browser.post(reverse("competitions:end-stage", args=[competition.pk]), fields).status_code == 302
    assert competition.stages.get().closed


def test_only_a_seated_player_is_offered_their_seat(cast):
    competition = cast.started([cast.player_of(cast.member), *cast.players(["Bea"])], online=True)
    visitor, address = cast.browser(None), competition.get_absolute_url()
    assert ">Watch<" not in visitor.get(address).text
    cast.tasks.run()
    table = Table.objects.get().get_absolute_url()
    own, public = cast.browser(cast.member).get(address).text, visitor.get(address).text
    assert (f'href="{table}">Sit down<' in own, ">Play<" in own, ">Watch<" in own) == (True, True, False)
    assert (f'href="{table}">Watch<' in public, ">Play<" in public, "Sit down" in public) == (True, False, False)


def test_an_online_matchs_time_is_in_each_readers_own_zone(cast):
    address = with_member(cast, online=True).get_absolute_url()
    Match.objects.update(starts_at=datetime(2040, 1, 5, 12, tzinfo=UTC))
    User.objects.filter(pk=cast.member.pk).update(time_zone="Asia/Tokyo")
    # Text for a chat has many readers, so it is always in the club's zone.
    pages = [re.sub(r'data-chat="[^"]*"', "", cast.browser(user).get(address).text) for user in (cast.member, None)]
    assert [("21:00 JST" in page, "12:00 UTC" in page) for page in pages] == [(True, False), (False, True)]


def test_a_player_sees_their_own_part_of_a_large_bracket_first(cast, monkeypatch):
    monkeypatch.setattr(layout, "BRACKET_PART_SIZE", 1)
    top, *others = cast.players(["Ann", "Cy", "Di"])
    address = cast.started([top, cast.player_of(cast.member), *others]).get_absolute_url()
    views = ((cast.member, ""), (None, ""), (cast.member, "?part=1"))
    pages = [cast.browser(user).get(address + query).text for user, query in views]
    assert [re.search(r'aria-current="page">Part (\d)', page)[1] for page in pages] == ["2", "1", "1"]
