"""What a host does to clubs and accounts, and the site's own pages."""

from datetime import timedelta
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.utils import timezone

from core.errors import Conflict
from games.live import chat
from games.models import Table
from games.play.participants import Person
from games.tables import lobby, refereeing
from overview.hosting import accounts, clubs
from tests.games.conftest import table_socket  # noqa: F401 - this is a fixture
from tests.games.scenes import host_casual_table, sit
from tests.security.routes import declared_routes
from tests.security.scene import Scene
from tests.support.cast import matches_of
from tests.support.pages import Page
from tests.tournaments.accounts.scenes import OLD, is_signed_in, new_host, use_code, with_address, with_password
from tests.tournaments.leagues.scenes import member_v_scorer, publish_season
from tournaments import migrations
from tournaments.accounts import recovery_codes
from tournaments.clubs import founding, invitations, notify, private_links
from tournaments.leagues import feeds
from tournaments.models import Club, Competition, Match, User
from tournaments.pairing.clocks import HOUR, Clock
from tournaments.results import reports
from tournaments.results.match_score import Score


@pytest.fixture
def host(cast):
    return new_host()


def status(cast, user, path):
    return cast.browser(user).get(path).status_code


def where_listed(cast):
    return [path for path in ("/", "/clubs/") if "Red Lion" in Page(cast, None, path).text]


def test_a_club_is_on_the_front_page_only_while_it_is_featured(cast, host):
    assert where_listed(cast) == ["/clubs/"]
    before = Page(cast, host, "/host/clubs/red-lion/")
    featured = before.press("Feature")
    assert where_listed(cast) == ["/", "/clubs/"]
    assert ("changed while you had the page open" in before.press("Hide").text, len(where_listed(cast))) == (True, 2)
    featured.press("Unfeature")
    assert where_listed(cast) == ["/clubs/"]
    assert "Red Lion: Featured" in Page(cast, host, "/host/log/").text


def test_an_upgrade_features_the_clubs_that_the_front_page_showed(cast):
    cast.players(1)
    Club.objects.bulk_create(Club(name=f"Club {number}", slug=f"club-{number}") for number in range(12))
    Club.objects.filter(slug="club-0").update(is_public=False)
    (file,) = Path(migrations.__file__).parent.glob("*_feature_the_front_pages_clubs.py")
    import_module(f"tournaments.migrations.{file.stem}").feature_shown_clubs(apps, None)
    assert sorted(Club.objects.exclude(listing="featured").values_list("slug", flat=True)) == ["club-0", "elsewhere"]


def test_clubs_and_accounts_are_found_by_a_word_of_their_name(cast, host):
    founding.found_club(cast.owner, "Café Lion", is_public=False)
    player = cast.player_of(cast.member)
    player.name = "Émile Zed"
    player.save()
    public, everything = (Page(cast, host, f"{path}?q=LION").text for path in ("/clubs/", "/host/"))
    assert [name in public for name in ("Red Lion", "Café", "Elsewhere")] == [True, False, False]
    assert [name in everything for name in ("Red Lion", "Café", "Elsewhere")] == [True, True, False]
    found = Page(cast, host, "/host/accounts/?q=emile").text
    assert ("Member" in found, "Scorer" in found) == (True, False)
    assert "at most 80 characters" in Page(cast, None, f"/clubs/?q={'x' * 81}").text
    assert status(cast, host, "/clubs/cafe-lion/") == 404


@pytest.mark.parametrize("owner_wants_public", [True, False])
def test_a_hidden_club_is_for_its_members_and_returns_as_its_owner_last_chose(cast, host, owner_wants_public):
    clubs.set_listing(host, cast.club, "hidden")
    assert "has hidden Red Lion" in cast.owner.notices.get().text
    founding.update_club(cast.owner, cast.club, name="Red Lion", is_public=owner_wants_public, time_zone="UTC")
    assert [status(cast, user, "/clubs/red-lion/") for user in (None, cast.outsider, cast.member)] == [404, 404, 200]
    assert where_listed(cast) == []
    clubs.set_listing(host, cast.club, "ordinary")
    assert status(cast, None, "/clubs/red-lion/") == (200 if owner_wants_public else 404)


def test_a_suspension_of_a_club_holds_everywhere_and_is_lifted_whole(cast, host):
    def statuses():
        pages = [status(cast, user, "/clubs/red-lion/") for user in (None, cast.outsider, cast.owner)]
        return [*pages, api("GET", "/clubs/red-lion").status_code, *(status(cast, None, link) for link in links)]

    division, player = publish_season(cast, "Us Them").divisions[0], cast.player_of(cast.member)
    links = [private_links.path_for(player), feeds.feed_path(player), feeds.feed_path(division)]
    links += [invitations.invitation_path(cast.club), f"/divisions/{division.pk}/embed/"]
    api = cast.api(cast.owner)
    suspended = Page(cast, host, "/host/clubs/red-lion/").press("Suspend", reason="Spam <b>")
    assert statuses() == [404, 404, 403, 403, 404, 404, 404, 404, 404]
    assert "Their reason: “Spam <b>”" in Page(cast, cast.member, "/clubs/red-lion/").text
    assert "Red Lion By the site’s host Suspended" in Page(cast, cast.member, "/").text
    suspended.press("Lift the suspension")
    assert statuses() == [200] * 9


@pytest.mark.parametrize("who", ["club", "account"])
def test_a_suspension_stops_mail_that_is_already_waiting(cast, host, settings, mailoutbox, who):
    settings.MAIL_IS_ON, settings.SITE_URL = True, "https://cards.example.org"
    notify.send([notify.NewNotice(with_address(cast.member), cast.club.pk, "fixture", "key", "A fixture", "/")])
    with_address(cast.owner, "owner@example.org")
    clubs.set_suspended(host, cast.club, True) if who == "club" else accounts.set_suspended(host, cast.member, True)
    cast.tasks.run()
    told = [("owner@example.org", "The site’s host has suspended Red Lion")] * (who == "club")
    assert [(*message.to, message.subject) for message in mailoutbox] == told


@pytest.mark.parametrize("who", ["club", "account"])
def test_a_suspension_closes_a_players_socket(cast, host, table_socket, who):  # noqa: F811
    with table_socket(host_casual_table(cast.member, ["open"], club=cast.club), cast.member) as socket:
        clubs.set_suspended(host, cast.club, True) if who == "club" else accounts.set_suspended(host, cast.member, True)
        reason = next(frame["reason"] for frame in iter(socket.frame, None) if "reason" in frame)
    assert ("it has closed" if who == "club" else "the account was closed") in reason


def test_no_clock_runs_in_a_closed_club_and_an_organisers_pause_outlasts_it(cast, host, time_machine):
    def states():
        return [(table.paused, bool(table.deadline), table.move_number) for table in Table.objects.all()]

    for _ in range(2):
        table = host_casual_table(cast.owner, ["open"], club=cast.club, clock=Clock(24 * HOUR, 0))
        sit(table, cast.member, 1)
    cast.tasks.run()
    refereeing.set_paused(cast.owner, table, True)
    assert states() == [(False, True, 1), (True, False, 1)]
    clubs.set_suspended(host, cast.club, True)
    time_machine.move_to(timezone.now() + timedelta(hours=30))
    cast.tasks.sweep()
    assert states() == [(True, False, 1), (True, False, 1)]
    clubs.set_suspended(host, cast.club, False)
    cast.tasks.sweep()
    assert states() == [(False, True, 1), (True, False, 1)]


def test_a_report_does_not_stand_while_nobody_could_dispute_it(cast, host, time_machine):
    def state_after(days):
        time_machine.move_to(timezone.now() + timedelta(days=days))
        cast.tasks.sweep()
        return Match.objects.get().state

    (match,) = matches_of(cast.started([cast.player_of(cast.member), cast.player_of(cast.scorer)]))
    reports.report_score(cast.member, match, Score(games=[1, 0]))
    clubs.set_suspended(host, cast.club, True)
    assert state_after(20) == "reported"
    clubs.set_suspended(host, cast.club, False)
    assert [state_after(0.1), state_after(20)] == ["reported", "done"]


@pytest.mark.parametrize("closed", [True, False])
def test_nobody_forfeits_a_match_whose_window_fell_in_a_closure(cast, host, time_machine, closed):
    time_machine.move_to("2026-10-01")
    match, _, _ = member_v_scorer(cast, online=True, options={"legs": 1})
    time_machine.move_to(match.due_by - timedelta(days=2))
    for suspended in (True, False) if closed else ():
        clubs.set_suspended(host, cast.club, suspended)
    time_machine.move_to(match.due_by + timedelta(hours=1))
    cast.tasks.sweep()
    excuses = [
        str(entry).rpartition(", because ")[2] for entry in cast.club.audit_entries.filter(action="match.excused")
    ]
    expected = (["the club was closed"], "") if closed else ([], "double-forfeit")
    assert (excuses, Match.objects.get().outcome) == expected


def test_a_suspension_of_an_account_holds_everywhere_and_is_lifted_whole(cast, host):
    def works():
        links = [status(cast, None, path) == 200 for path in (private_links.path_for(player), feeds.feed_path(player))]
        return [is_signed_in(browser), api("GET", "/clubs/red-lion").status_code == 200, *links]

    member = with_password(cast.member)
    browser, api, player, code = (
        cast.browser(member),
        cast.api(member),
        cast.player_of(member),
        recovery_codes.make_code(member),
    )
    suspended = Page(cast, host, f"/host/accounts/{member.pk}/").press("Suspend", reason="Abuse")
    assert (works(), use_code(code).status_code) == ([False] * 4, 200)
    right, wrong = (
        cast.browser(None).post("/account/sign-in/", {"login": "member", "password": each}) for each in (OLD, "x")
    )
    assert (right.status_code, "Their reason: “Abuse”" in right.text, "suspended" in wrong.text) == (403, True, False)
    suspended.press("Lift the suspension")
    assert works() == [True] * 4
    with pytest.raises(Conflict, match="host cannot be suspended"):
        accounts.set_suspended(host, host, True)


def test_the_lobby_leads_with_a_featured_account_and_leaves_out_a_hidden_one(cast, host):
    def watchable():
        return list(lobby.watchable_tables(Person()))

    first, second = (host_casual_table(user, ["easy"], listed=True) for user in (cast.member, cast.scorer))
    chat.post_line(first, Person(cast.member), "Hello")
    assert watchable() == [second, first]
    accounts.set_listing(host, cast.member, "featured")
    assert watchable() == [first, second]
    Page(cast, host, f"/host/accounts/{cast.member.pk}/").press("Hide")
    assert (watchable(), chat.recent_lines(first, False)) == ([second], [])
    with pytest.raises(Conflict, match="turned your chat off"):
        chat.post_line(first, Person(User.objects.get(pk=cast.member.pk)), "Hello again")
    accounts.set_listing(host, cast.member, "ordinary")
    assert (watchable(), len(chat.recent_lines(first, False))) == ([second, first], 1)


def test_the_contact_and_privacy_pages_show_the_hosts_text_as_text(cast, host):
    page = Page(cast, host, "/host/pages/")
    refused = page.press("Save", contact="Kept", privacy="x" * 20_001)
    assert ("at most 20000 characters" in refused.text, "Kept" in refused.text) == (True, True)
    page.press("Save", contact="Write to host@example.org\r\n<script>", privacy="Backups last a month.")
    contact = Page(cast, None, "/contact/").html
    assert ('href="mailto:host@example.org"' in contact, "&lt;script&gt;" in contact) == (True, True)
    assert ('href="/privacy/"' in contact, "Backups last a month." in Page(cast, None, "/privacy/").text) == (
        True,
        True,
    )


@pytest.mark.slow
def test_no_route_shows_or_changes_anything_of_a_suspended_club(cast, host):
    """Try every route as the two people who could do most before, and as the holder of a private link."""
    scene, faults = Scene(cast), []
    routes = [route for kind in ("page", "api") for route in declared_routes(kind)]
    ours = ("/host/", "/account/", "/clubs/{slug}/delete/", "/clubs/{slug}/take-back/")
    tries = [
        (route, method, scene.body(route, method))
        for route in routes
        for method in route.methods
        if not route.path.startswith(ours)
    ]
    scene.client("link holder")
    Competition.objects.update(name="Unseen Shield")
    Table.objects.update(title="Unseen Shield")
    clubs.set_suspended(host, cast.club, True)
    for route, method, body in tries:
        is_general = route.methods[method] in ("anyone", "account")
        for person in ("owner", "captain", "link holder") if is_general else ("owner", "captain"):
            answer = scene.ask(person, method, scene.address(route), body)
            if is_general:
                leaks = [
                    text
                    for text in ("Unseen Shield", "Pub League", str(scene.rival))
                    if text.encode() in answer.content
                ]
            else:
                leaks = answer.stored or [answer.status_code] * (answer.status_code not in (403, 404, 405))
            faults += [f"{method} {route.path} as {person}: {leak}" for leak in leaks]
    assert not faults, "\n".join(faults)
