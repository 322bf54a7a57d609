"""Tests that a crowd's refreshes take turns, and that only visitors share a page, and only while it is current."""

import asyncio

import httpx
import pytest
from django.core.asgi import get_asgi_application

from allfours.runtime.page_refreshes import PageRefreshMiddleware
from core.sockets import threads
from tests.support.cast import entry_named
from tournaments.clubs.locking import lock_club
from tournaments.competitions.entries import replacement
from tournaments.models import Club

REFRESH = {"X-Background-Refresh": "1"}


class Phones:
    """Sends requests through the middleware, and counts those that reach Django."""

    def __init__(self):
        self.renders = self.at_once = self.most_at_once = 0
        self.django, self.app = get_asgi_application(), PageRefreshMiddleware(self.count)

    async def count(self, *arguments):
        self.renders, self.at_once = self.renders + 1, self.at_once + 1
        self.most_at_once = max(self.most_at_once, self.at_once)
        await self.django(*arguments)
        self.at_once -= 1

    def get(self, path, headers=REFRESH, phones=1):
        async def together():
            async with httpx.AsyncClient(
                transport=httpx.ASGITransport(self.app), base_url="http://localhost"
            ) as client:
                return await asyncio.gather(*(client.get(path, headers=headers) for _ in range(phones)))

        return asyncio.run(together())


@pytest.fixture
def phones(cast):
    yield Phones()
    threads.close_pools()


@pytest.fixture
def cup(cast):
    return cast.started(cast.players(["Ann", "Bea"]))


def signed_in(cast, user):
    return REFRESH | {"Cookie": f"sessionid={cast.browser(user).session.session_key}"}


def test_a_crowd_of_visitors_shares_a_page_until_the_club_changes(cast, cup, phones):
    pages = phones.get(cup.get_absolute_url(), phones=30) + phones.get(cup.get_absolute_url())
    assert all(page.status_code == 200 and "Ann" in page.text for page in pages)
    assert phones.renders == 1
    replacement.rename_entry(cast.owner, entry_named(cup, "Ann"), "The Aces")
    assert "The Aces" in phones.get(cup.get_absolute_url())[0].text


def test_a_page_is_not_served_once_its_club_has_become_private(cast, cup, phones):
    assert phones.get(cup.get_absolute_url())[0].status_code == 200
    with lock_club(cast.club):
        Club.objects.update(is_public=False)
    assert phones.get(cup.get_absolute_url())[0].status_code != 200


def test_people_who_are_signed_in_take_turns_and_never_share_a_page(cast, cup, phones):
    path = cup.get_absolute_url()
    assert all("your account" in page.text for page in phones.get(path, signed_in(cast, cast.member), phones=5))
    assert (phones.renders, phones.most_at_once) == (5, 1)
    assert "your account" not in phones.get(path)[0].text
    assert "your account" in phones.get(path, signed_in(cast, cast.member))[0].text


@pytest.mark.parametrize(("path", "headers"), [("/account/sign-in/", REFRESH), ("/clubs/red-lion/", {})])
def test_a_page_with_a_form_and_a_page_that_someone_asked_for_are_rendered_each_time(phones, path, headers):
    assert [phones.get(path, headers)[0].status_code for _ in range(2)] == [200, 200]
    assert phones.renders == 2
