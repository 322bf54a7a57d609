"""The page that makes and revokes API tokens."""

from django.core.cache import cache
from django.test import Client

from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.accounts.scenes import OLD, shown_once, with_password
from tournaments.accounts import api_tokens, credentials
from tournaments.models import ApiToken, Submission


def test_a_token_is_shown_once_works_and_is_revoked(cast):
    def status():
        return Client().get("/api/v1/clubs/red-lion", headers={"Authorization": f"Bearer {token}"}).status_code

    page = Page(cast, with_password(cast.member), "/account/tokens/")
    assert "not the password" in page.press("Make a token", name="Bot", password="a guess").text
    made = page.press("Make a token", name="<b>Bot</b>", password=OLD)
    token = shown_once(made.response)
    assert (status(), "no-store" in made.response["Cache-Control"]) == (200, True)
    assert (tables_holding(token), Submission.objects.count()) == ([], 0)
    assert not any(token.encode() in stored for stored in cache._cache.values())

    again = page.press("Make a token", name="<b>Bot</b>", password=OLD)
    assert (token in again.html, "shown only once" in again.text, ApiToken.objects.count()) == (False, True, 1)
    assert ("&lt;b&gt;Bot" in again.html, f"ends in {token[-4:]}" in again.text) == (True, True)
    assert ("The token is revoked" in again.press("Revoke").text, status()) == (True, 401)


def test_nobody_revokes_another_accounts_token(cast):
    token = credentials.issue_token(cast.member)
    answer = cast.browser(cast.owner).post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert (answer.status_code, ApiToken.owner_of(token)) == (404, cast.member)


def test_an_account_has_at_most_twenty(cast):
    for _ in range(api_tokens.MAX_TOKENS):
        credentials.issue_token(cast.member)
    page = Page(cast, with_password(cast.member), "/account/tokens/").press("Make a token", name="More", password=OLD)
    assert ("can have 20 tokens" in page.text, ApiToken.objects.count()) == (True, 20)
