"""A POST that arrives twice takes effect once."""

import re
import time
from pathlib import Path

import pytest
from django.conf import settings
from django.test import Client

from games.models import Table
from tests.support.concurrency import run_concurrently
from tournaments.accounts import credentials
from tournaments.clubs import players
from tournaments.idempotency import cleanup
from tournaments.models import Club, Player, Submission

TABLE = {"preset": "all-fours", "layout": "2", "seat_1": "club"}
PLAYERS = "/api/v1/clubs/red-lion/players"


def key_on(browser, path):
    return re.search(r'name="form_key" value="(\w+)"', browser.get(path).text)[1]


def create(client, key, name="Ann", path=PLAYERS):
    return client.post(path, {"name": name}, "application/json", headers={"Idempotency-Key": key})


def test_no_form_has_a_csrf_token_without_a_key():
    templates = list(Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html"))
    assert len(templates) > 100
    assert [path.name for path in templates if "{% csrf_token %}" in path.read_text("utf-8")] == []


class TestForms:
    def test_two_taps_at_once_make_one_club_and_both_are_sent_to_it(self, cast):
        browsers = cast.browser(cast.owner), cast.browser(cast.owner)
        form = {"name": "Crown", "time_zone": "UTC", "form_key": key_on(browsers[0], "/found-a-club/")}
        answers = run_concurrently(*(lambda each=each: each.post("/found-a-club/", form) for each in browsers))
        assert [(each.status_code, each["Location"]) for each in answers] == [(302, "/clubs/crown/")] * 2
        assert Club.objects.filter(name="Crown").count() == 1

    def test_the_same_values_on_a_fresh_form_are_a_new_request(self, cast):
        browser = cast.browser(cast.owner)
        for _ in range(2):
            browser.post("/play/", TABLE | {"form_key": key_on(browser, "/play/")})
        assert Table.objects.count() == 2

    def test_a_guest_whose_browser_dropped_the_first_answer_still_holds_the_seat(self, cast):
        form = {"form_key": key_on(Client(), "/lobby/")}
        dropped, kept = (Client().post("/play/now/", form) for _ in range(2))
        assert (kept["Location"], Table.objects.count()) == (dropped["Location"], 1)
        assert kept.cookies["sessionid"].OutputString() == dropped.cookies["sessionid"].OutputString()

    def test_a_form_that_met_the_sign_in_page_or_an_error_can_be_sent_again(self, cast):
        browser, form = Client(), {"name": "Crown", "time_zone": "UTC", "form_key": "one"}
        assert "sign-in" in browser.post("/found-a-club/", form)["Location"]
        browser.force_login(cast.owner)
        assert browser.post("/found-a-club/", form | {"name": ""}).status_code == 200
        assert browser.post("/found-a-club/", form)["Location"] == "/clubs/crown/"
        assert Submission.objects.count() == 1


class TestApi:
    def test_a_repeat_gets_the_first_answer_and_makes_nothing(self, cast):
        clients = [cast.api(cast.owner).client for _ in range(3)]
        answers = run_concurrently(*(lambda each=each: create(each, "one") for each in clients))
        assert {(each.status_code, each.text) for each in answers} == {(201, answers[0].text)}
        assert sum("Idempotent-Replayed" in each for each in answers) == 2
        assert create(clients[0], "two", "Bo").status_code == 201
        assert [player.name for player in Player.objects.all()] == ["Ann", "Bo"]

    def test_a_key_belongs_to_one_account_and_one_request(self, cast):
        client = cast.api(cast.owner).client
        assert create(client, "one").status_code == 201
        assert "different request" in create(client, "one", "Bo").json()["detail"]
        assert create(cast.api(cast.outsider).client, "one").status_code == 403
        assert create(Client(), "one").status_code == 401
        assert create(client, "x" * 256).status_code == 422

    def test_a_large_upload_is_also_taken_once(self, cast, settings):
        settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
        client, path = cast.api(cast.owner).client, "/api/v1/clubs/red-lion/imports?kind=members"
        sent = [client.post(path, "name\nSample Ann\n", "text/csv", headers={"Idempotency-Key": "one"}) for _ in "ab"]
        assert ([each.status_code for each in sent], cast.club.imports.count()) == ([201, 201], 1)

    def test_a_refused_request_frees_its_key(self, cast):
        client = cast.api(cast.owner).client
        assert [create(client, "one", name).status_code for name in (" ", "Ann")] == [422, 201]

    def test_after_a_crash_a_repeat_is_told_to_check(self, cast, monkeypatch, time_machine):
        client = Client(headers={"Authorization": f"Bearer {credentials.issue_token(cast.owner)}"})
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
            patch.setattr(players, "audit", lambda *_, **__: 1 / 0)
            create(client, "one")
        time_machine.move_to(time.time() + 31)
        answer = create(client, "one")
        assert (answer.status_code, "may have been saved" in answer.text) == (409, True)

    def test_an_erased_name_leaves_the_stored_answers_and_a_repeat_still_makes_nothing(self, cast, time_machine):
        client = cast.api(cast.owner).client
        create(client, "one", "Zoë")
        cleanup.erase_from_stored_responses("Zoë")
        time_machine.move_to(time.time() + 31)
        assert (Submission.objects.get().body, create(client, "one", "Zoë").status_code) == ("", 409)

    def test_keys_are_forgotten_after_a_day(self, cast, time_machine):
        create(cast.api(cast.owner).client, "one")
        for hours, kept in ((23, 1), (2, 0)):
            time_machine.move_to(time.time() + hours * 3600)
            cast.tasks.call("submissions.sweep", ())
            assert Submission.objects.count() == kept
