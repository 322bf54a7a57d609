"""Deleting a club, and deleting an account."""

import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import models
from django.utils import timezone

import engine
from core.errors import Conflict, Forbidden
from games.live import chat
from games.models import Outing, Table
from games.play import endings
from games.play.participants import Person
from overview.deletion import accounts, clubs
from overview.hosting import clubs as hosted
from tests.games.scenes import host_casual_table, seated_match, sit
from tests.security.scene import Scene
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.accounts.scenes import OLD, is_signed_in, new_host, with_address, with_password
from tournaments.accounts import credentials
from tournaments.clubs import join_requests, players, roles
from tournaments.competitions.entries import registration
from tournaments.demo import sample_club
from tournaments.models import ApiToken, Club, Membership, Notice, Player, Role, User
from tournaments.models.hosting import HostAction

#: The models whose rows belong to the site or to an account, and never to a club.
NOT_A_CLUBS = {"User", "ApiToken", "Revocation", "Submission", "SiteText", "Outage", "Pulse", "JackCount"}


def our_models():
    every = apps.get_models(include_auto_created=True)
    ours = [model for model in every if model._meta.app_label in ("games", "tournaments")]
    return [model for model in ours if model.__name__.partition("_")[0] not in NOT_A_CLUBS]


def rows_by_model():
    return {model.__name__: set(model._base_manager.values_list("pk", flat=True)) for model in our_models()}


@pytest.fixture
def wait_days(cast, time_machine):
    def wait(days):
        time_machine.move_to(timezone.now() + timedelta(days=days))
        cast.tasks.lose()
        cast.tasks.call("clubs.sweep", ())
        cast.tasks.run(only=["clubs.purge"], times=2)

    return wait


def test_a_deleted_club_closes_at_once_and_any_owner_takes_it_back_as_it_was(cast, wait_days):
    Membership.objects.filter(user=cast.scorer).update(role=Role.OWNER)
    cast.friendly(*cast.players(2))
    ledger = cast.ledger()
    with pytest.raises(Forbidden):
        clubs.delete_club(cast.organiser, cast.club)
    assert "is deleted" in Page(cast, cast.owner, "/clubs/red-lion/delete/").press("Delete the club").text
    assert [cast.browser(user).get("/clubs/red-lion/").status_code for user in (None, cast.member)] == [404, 403]
    assert "Another owner has deleted Red Lion" in Page(cast, cast.scorer, "/my-matches/").text
    assert cast.browser(cast.organiser).post("/clubs/red-lion/take-back/").status_code == 403
    wait_days(29.9)
    assert 'href="/clubs/red-lion/delete/"' in Page(cast, cast.scorer, "/").html
    Page(cast, cast.scorer, "/clubs/red-lion/delete/").press("Take it back")
    wait_days(1)
    assert (cast.browser(None).get("/clubs/red-lion/").status_code, cast.ledger()) == (200, ledger)


def test_deleting_twice_keeps_the_date_and_after_it_nothing_is_taken_back(cast, time_machine):
    for _ in range(2):
        clubs.delete_club(cast.owner, cast.club)
        time_machine.move_to(timezone.now() + timedelta(days=16))
    with pytest.raises(Conflict, match="being removed"):
        clubs.take_back(cast.owner, cast.club)


def test_deleting_and_taking_back_lifts_no_suspension(cast):
    hosted.set_suspended(new_host(), cast.club, True)
    clubs.delete_club(cast.owner, cast.club)
    clubs.take_back(cast.owner, cast.club)
    paths = ("/clubs/red-lion/", "/clubs/red-lion/everything.zip")
    assert [cast.browser(cast.owner).get(path).status_code for path in paths] == [403, 403]


def test_the_download_holds_the_clubs_records_and_no_unfinished_game(cast):
    cast.favourites_win(cup := cast.started(cast.players(["=Ann", "Bo"])))
    for _ in range(2):
        table = host_casual_table(cast.owner, ["open"], club=cast.club)
        sit(table, cast.member, 1)
    cast.tasks.run()
    endings.resign(table.pk, Person(cast.member), 1)
    cast.draft(cast.players(["Cy", "Di"]), name="Undrawn")
    clubs.delete_club(cast.owner, cast.club)
    archive = ZipFile(io.BytesIO(cast.browser(cast.owner).get("/clubs/red-lion/everything.zip").content))
    assert {"ratings.csv", "teams.csv", "news.csv", f"events/{cup.pk}-cup/fixtures.csv"} < set(archive.namelist())
    assert b"1,'=Ann" in archive.read(f"events/{cup.pk}-cup/standings.csv")
    assert b'Undrawn,,,,Taking entries,"Cy\nDi"' in archive.read("events.csv")
    assert b"Owner,Deleted the club" in archive.read("log.csv")
    (game,) = map(json.loads, archive.read("live-games.jsonl").splitlines())
    assert (game["players"], engine.replay(game["record"]).scores) == (["Owner", "Member"], (0, 0))

    elsewhere, cast.owner = Club.objects.get(slug="elsewhere"), cast.outsider
    for kind in ("members", "results"):
        cast.imported(kind, archive.read(f"{kind}.csv"), club=elsewhere)
    assert list(map(str, elsewhere.results.all())) == list(map(str, cast.club.results.all()))


def test_every_model_is_deleted_with_its_club_or_is_known_to_belong_to_none():
    """A new model fails this test until it cascades from a club, or is listed in `NOT_A_CLUBS`."""
    keys = [field for model in our_models() for field in model._meta.fields if field.is_relation]
    reached = {Club}
    for _ in our_models():
        cascading = (key for key in keys if key.remote_field.on_delete is models.CASCADE)
        reached |= {key.model for key in cascading if key.related_model in reached}
    assert set(our_models()) == reached
    assert [key for key in keys if key.remote_field.on_delete in (models.PROTECT, models.DO_NOTHING)] == []
    assert not any(isinstance(field, models.FileField) for model in our_models() for field in model._meta.fields)


@pytest.mark.slow
def test_the_sweep_removes_every_row_of_a_club_and_no_other_row(cast, wait_days):
    """The scene and the sample club have one of everything between them."""
    elsewhere = Club.objects.get(slug="elsewhere")
    host_casual_table(cast.outsider, ["open"], club=elsewhere)
    players.add_players(cast.outsider, elsewhere, ["Bystander"])
    red_lions = Membership.objects.filter(club=cast.club), cast.club.audit_entries.all(), [cast.club]
    others = rows_by_model()
    for row in (row for rows in red_lions for row in rows):
        others[type(row).__name__].remove(row.pk)
    Scene(cast)
    sample = sample_club.get_or_create_club()
    for club in (cast.club, sample):
        clubs.delete_club(club.memberships.get(role=Role.OWNER).user, club)
    people = User.objects.count()
    # These belong to accounts of the scene, and not to its club.
    HostAction.objects.filter(club=None).delete()
    Notice.objects.filter(kind="address").delete()
    with_rows = [name for name, rows in rows_by_model().items() if rows - others[name]]

    wait_days(30.1)
    assert {name: rows ^ others[name] for name, rows in rows_by_model().items() if rows != others[name]} == {}
    assert (User.objects.count(), len(with_rows) > 40) == (people, True)
    assert tables_holding("Red Lion") + tables_holding("Hang Jack") == []


def delete_by_page(cast, user, **choices):
    return Page(cast, with_password(user), "/account/delete/").press("Delete my account", **{"password": OLD} | choices)


@pytest.fixture
def zelda(cast):
    """Return an organiser who has played in the club, on paper and at a table outside it, and asked to join another."""
    user = with_address(with_password(User.objects.create_user("zelda-q", name="Zelda Quirk")), "zelda@example.org")
    Membership.objects.create(club=cast.club, user=user, role=Role.ORGANISER)
    player, other = cast.player_of(user), players.add_players(user, cast.club, ["Bo"])[0]
    cast.friendly(player, other, by=user)
    cast.started([player, other])
    for resigns in (True, False):
        table = host_casual_table(user, ["open"])
        sit(table, cast.member, 1)
        cast.tasks.run()
        chat.post_line(table, Person(user), "Zelda here")
        if resigns:
            endings.resign(table.pk, Person(user), 1)
    cast.browser(user).post("/clubs/elsewhere/ask/", {"message": "I am Zelda"})
    assert join_requests.pending_requests(Club.objects.get(slug="elsewhere")).exists()
    return user


def test_a_deleted_account_leaves_its_results_and_no_trace_of_its_name(cast, zelda):
    ledger, player, token, phone = (
        cast.ledger(),
        zelda.players.get(),
        credentials.issue_token(zelda),
        cast.browser(zelda),
    )
    page = Page(cast, zelda, "/account/delete/")
    assert "You are entered in Cup" in page.text
    assert "not the password" in page.press("Delete my account", password="a guess").text
    assert "Your account is deleted" in page.press("Delete my account", password=OLD).text
    assert (tables_holding("zelda"), tables_holding("quirk"), cast.ledger()) == ([], [], ledger)
    assert (is_signed_in(phone), ApiToken.owner_of(token)) == (False, None)
    assert Player.objects.get(pk=player.pk).name == f"Former player {player.pk}"
    assert list(map(str, Outing.objects.all())) == ["Former player (guest)", "Member"]
    assert [seat.controller for seat in Table.objects.last().seats.all()] == ["bot", "account"]
    assert "A player in Cup has deleted their account" in cast.owner.notices.get().text
    assert cast.club.audit_entries.filter(anonymous_actor=player, action__startswith="player").exists()


def test_a_partner_is_told_of_a_deleted_account(cast):
    pair = [cast.player_of(user) for user in (cast.member, cast.organiser)]
    registration.enter(cast.owner, cast.draft(entry_kind="pair"), pair)
    accounts.delete_account(cast.organiser)
    assert cast.member.notices.get().text.startswith("Your partner in Cup has deleted their account")


def test_a_deleted_account_can_leave_its_name_on_its_results(cast, zelda):
    player = zelda.players.get()
    delete_by_page(cast, zelda, name="keep")
    assert Player.objects.values_list("name", "user").get(pk=player.pk) == ("Zelda Quirk", None)
    assert tables_holding("zelda-q") + tables_holding("zelda@") == []


def test_the_name_also_goes_from_a_club_that_was_left_unless_the_record_is_someone_elses(cast):
    for user in (cast.member, cast.scorer):
        cast.player_of(user)
        roles.remove_member(user, cast.club, user.memberships.get().pk)
    cast.club.players.filter(name="Scorer").update(user=cast.organiser)
    for user in (cast.member, cast.scorer):
        accounts.delete_account(user)
    assert [name.split()[0] for name in map(str, cast.club.players.all())] == ["Former", "Scorer"]


def test_the_log_does_not_credit_the_site_with_what_a_deleted_account_did(cast):
    players.add_players(cast.organiser, cast.club, ["Bo"])
    accounts.delete_account(cast.organiser)
    assert "By a deleted account: Added" in Page(cast, cast.owner, "/clubs/red-lion/log/").text


def test_the_last_owner_must_first_hand_on_or_delete_the_club(cast):
    assert "You are the only owner of Red Lion" in Page(cast, cast.owner, "/account/delete/").text
    Membership.objects.filter(user=cast.scorer).update(role=Role.OWNER)
    accounts.delete_account(cast.scorer)
    with pytest.raises(Conflict, match="only owner"):
        accounts.delete_account(cast.owner)
    cast.player_of(cast.owner)
    clubs.delete_club(cast.owner, cast.club)
    assert "Your account is deleted" in delete_by_page(cast, cast.owner).text


def test_the_last_host_must_first_appoint_another(cast):
    host = new_host()
    with pytest.raises(Conflict, match="only host"):
        accounts.delete_account(host)
    new_host("other")
    accounts.delete_account(host)
    assert list(User.objects.filter(is_host=True).values_list("username", flat=True)) == ["other"]


def test_a_game_that_counts_must_first_be_finished(cast):
    _, table = seated_match(cast)
    cast.tasks.run()
    with pytest.raises(Conflict, match="Finish it or resign"):
        accounts.delete_account(cast.member)
    endings.resign(table.pk, Person(cast.member), 1)
    cast.tasks.run()
    ledger = cast.ledger()
    accounts.delete_account(cast.member)
    assert (cast.ledger(), len(ledger[0]), User.objects.filter(username="member").exists()) == (ledger, 2, False)
