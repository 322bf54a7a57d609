"""Each rate limit: whom it counts, and the message that they get."""

import time

import pytest
import time_machine
from django.test import Client

import games.rate_limits
from core import rate_limits
from core.errors import RateLimited


def lower(monkeypatch, module, name, times):
    monkeypatch.setattr(module, name, getattr(module, name)._replace(times=times))


def sign_in(name, password, **request):
    return Client().post("/account/sign-in/", {"login": name, "password": password}, **request)


def test_a_limit_says_how_long_to_wait_and_then_starts_afresh(tasks):
    limit = rate_limits.RateLimit("test", 2, 60, "Slow down.")
    with time_machine.travel(int(time.time()), tick=False) as clock:
        limit.spend("ann"), limit.spend("ann"), limit.spend("bob")
        clock.shift(45)
        with pytest.raises(RateLimited, match="Slow down") as refused:
            limit.spend("ann")
        assert refused.value.headers == {"Retry-After": "15"}
        clock.shift(15)
        limit.spend("ann")


def test_a_count_outlasts_a_crowd_of_others(tasks):
    limit = rate_limits.RateLimit("test", 1, 60, "Slow down.")
    for who in range(1000):
        limit.spend(str(who))
    with pytest.raises(RateLimited):
        limit.spend("0")


def test_an_ipv6_subscriber_is_one_address():
    assert (
        rate_limits.network_key("2001:db8::1")
        == rate_limits.network_key("2001:db8::ffff:2")
        != rate_limits.network_key("2001:db8:1::")
    )
    assert rate_limits.network_key("::ffff:192.0.2.1") == "192.0.2.1" != rate_limits.network_key("192.0.2.2")


@pytest.fixture
def passwords(cast):
    for user in (cast.member, cast.scorer):
        user.set_password("a long phrase")
        user.save()


def test_wrong_passwords_hold_up_only_the_address_that_sent_them(passwords):
    for guess in range(10):
        name = "Member" if guess % 2 else " member"
        assert sign_in(name, "wrong", HTTP_HOST=f"localhost:{8000 + guess}").status_code == 200
    refused = sign_in("member", "a long phrase")
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 300) == (429, True)
    assert "too many wrong passwords" in refused.text
    assert sign_in("member", "a long phrase", REMOTE_ADDR="192.0.2.1").status_code == 302
    assert sign_in("scorer", "a long phrase").status_code == 302


def test_right_passwords_are_not_counted(passwords):
    assert {sign_in("member", "a long phrase").status_code for _ in range(12)} == {302}


def test_no_guessing_holds_up_a_browser_that_has_signed_in_before(passwords, monkeypatch):
    lower(monkeypatch, rate_limits, "WRONG_PASSWORDS_PER_ACCOUNT", 12)
    own, scorers = Client(), Client()

    def comes_back(browser, name="member", password="a long phrase"):
        browser.post("/account/sign-out/")
        return browser.post("/account/sign-in/", {"login": name, "password": password}).status_code

    assert comes_back(own) == comes_back(scorers, "scorer") == 302
    assert [sign_in("member", "wrong").status_code for _ in range(20)] == [200] * 10 + [429] * 10
    elsewhere = [sign_in("member", "wrong", REMOTE_ADDR=f"192.0.2.{number}").status_code for number in range(3)]
    assert elsewhere == [200, 200, 429]
    assert (comes_back(own), comes_back(scorers)) == (302, 429)
    assert [comes_back(own, password="wrong") for _ in range(11)] == [200] * 10 + [429]


def test_one_address_cannot_guess_at_many_accounts(tasks, monkeypatch):
    lower(monkeypatch, rate_limits, "WRONG_PASSWORDS_PER_ADDRESS", 2)
    assert [sign_in(name, "wrong").status_code for name in "abc"] == [200, 200, 429]


@pytest.mark.parametrize(("action", "page"), [("signup", "/account/sign-up/"), ("login", "/account/sign-in/")])
def test_signing_up_and_in_are_limited_by_address(tasks, settings, action, page):
    times, _, period = settings.ACCOUNT_RATE_LIMITS[action].partition("/")
    assert int(times) >= 100, "a whole hall may share one address"
    settings.ACCOUNT_RATE_LIMITS = {action: f"2/{period}"}
    tries = [Client().post(page, headers={"X-Forwarded-For": f"192.0.2.{number}"}) for number in range(3)]
    assert [response.status_code for response in tries] == [200, 200, 429]
    assert (tries[2]["Retry-After"], "Wait a minute" in tries[2].text) == ("60", True)
    assert Client().post(page, REMOTE_ADDR="192.0.2.9").status_code == Client().get(page).status_code == 200


def test_the_api_is_limited_by_token(cast, monkeypatch):
    assert rate_limits.API_REQUESTS.times / rate_limits.API_REQUESTS.seconds >= 100
    lower(monkeypatch, rate_limits, "API_REQUESTS", 2)
    busy, other = cast.api(cast.owner), cast.api(cast.owner)
    *allowed, refused = (busy("POST", "/clubs/red-lion/players", {"name": name}) for name in "ABC")
    assert [response.status_code for response in (*allowed, refused)] == [201, 201, 429]
    assert 0 < refused.json()["retry_after"] == int(refused["Retry-After"]) <= 60
    assert "too many requests" in refused.json()["detail"]
    assert other.ok("GET", "/clubs/red-lion/players")["count"] == 2


def test_bad_tokens_are_limited_by_address_and_spare_the_good_ones_there(cast, monkeypatch):
    lower(monkeypatch, rate_limits, "BAD_TOKENS", 2)
    guesses = [Client().get("/api/v1/clubs/red-lion", headers={"Authorization": f"Bearer {token}"}) for token in "abc"]
    assert [response.status_code for response in guesses] == [401, 401, 429]
    assert cast.api(cast.member)("GET", "/clubs/red-lion").status_code == 200


def test_new_tables_are_limited_by_account_where_there_is_one(cast, monkeypatch):
    lower(monkeypatch, games.rate_limits, "NEW_TABLES", 2)
    lower(monkeypatch, games.rate_limits, "GUEST_SEATS", 1)
    people = (None, None, cast.member, cast.member, cast.member, cast.scorer)
    assert [cast.browser(who).post("/play/now/").status_code for who in people] == [302, 429, 302, 302, 429, 302]
