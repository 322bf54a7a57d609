"""Tests the web app's manifest and its offline page."""

import struct
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

from tournaments.clubs import private_links


def test_the_manifest_lists_icons_that_have_the_stated_sizes(client):
    answer = client.get("/manifest.webmanifest")
    manifest = answer.json()
    assert answer["Content-Type"] == "application/manifest+json"
    assert (manifest["name"], manifest["start_url"], manifest["display"]) == ("All Fours", "/", "standalone")
    found = set()
    for icon in manifest["icons"]:
        png = Path(finders.find(icon["src"].removeprefix(settings.STATIC_URL))).read_bytes()
        assert "{}x{}".format(*struct.unpack(">II", png[16:24])) == icon["sizes"]
        found.add((icon["sizes"], icon["purpose"]))
    assert found == {("192x192", "any"), ("512x512", "any"), ("512x512", "maskable")}


def test_a_private_links_app_opens_at_the_link(cast):
    link, browser = private_links.path_for(cast.players("A")[0]), cast.browser(None)
    assert f'rel="manifest" href="{link}manifest.webmanifest"' in browser.get(link).text
    assert browser.get(f"{link}manifest.webmanifest").json()["start_url"] == link
    assert 'rel="manifest" href="/manifest.webmanifest"' in browser.get("/").text


def test_the_offline_page_is_the_same_for_everyone(cast):
    assert cast.browser(cast.member).get("/offline/").text == cast.browser(None).get("/offline/").text
