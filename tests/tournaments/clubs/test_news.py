"""A club's About and its news."""

import pytest

from core.errors import Invalid, RateLimited
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.leagues.scenes import notice_texts
from tournaments.clubs import about, news
from tournaments.models import User

HOME = "/clubs/red-lion/"


def test_the_about_is_shown_as_text_and_a_stale_form_keeps_what_was_typed(cast):
    form = Page(cast, cast.organiser, f"{HOME}about/")
    typed = {
        "meets": "Tuesdays\r\nat 8",
        "contact": "ann@example.org",
        "about": "<script>x</script>\r\n\r\nAll welcome",
    }
    assert "Keep this to 1,000 characters; it has 1,001." in form.press("Save", **typed | {"about": "x" * 1001}).text
    form.press("Save", **typed)
    html = Page(cast, None, HOME).html
    for shown in ("Tuesdays at 8", 'href="mailto:ann@example.org"', "&lt;script&gt;x", "<p>All welcome</p>"):
        assert shown in html
    stale = form.press("Save", meets="Fridays")
    assert "Someone else changed this to “Tuesdays at 8”" in stale.text
    assert "Fridays" in stale.html
    assert tables_holding("ann@example.org") == ["tournaments_club"]


def test_a_line_break_counts_as_one_character_and_a_control_character_is_refused(cast):
    assert len(about.change_about(cast.owner, cast.club, about="x\r\n" * 499 + "xx").about) == 1000
    with pytest.raises(Invalid, match="cannot be shown"):
        about.change_about(cast.owner, cast.club, contact="a\0b")


def test_members_are_told_once_and_their_notices_follow_the_post(cast):
    User.objects.filter(pk=cast.scorer.pk).update(muted_notices=["news"])
    form = Page(cast, cast.organiser, f"{HOME}news/new/")
    form.press("Post it", headline="No cards on Monday.", text="Sorry", tell_members="on")
    told = [notice_texts(user) for user in (cast.member, cast.organiser, cast.scorer, cast.outsider)]
    assert told == [["News from Red Lion: No cards on Monday"], [], [], []]
    path = cast.member.notices.get().path
    page = Page(cast, cast.owner, f"{path}edit/").press("Save", headline="No cards on Tuesday", text="Sorry")
    assert notice_texts(cast.member) == ["News from Red Lion: No cards on Tuesday"]
    assert "No cards on Tuesday Sorry" in Page(cast, None, HOME).text
    assert "edited on" in page.text
    page.press("Delete")
    assert tables_holding("No cards") == []


def test_a_club_can_post_only_so_often(cast):
    for number in range(20):
        news.write_post(cast.owner, cast.club, f"Post {number}", tell_members=False)
    with pytest.raises(RateLimited):
        news.write_post(cast.organiser, cast.club, "One more")
    assert notice_texts(cast.member) == []


def test_the_api(cast):
    api = cast.api(cast.organiser)
    api.ok("PATCH", "/clubs/red-lion", {"meets": "Tuesdays"})
    club = api.ok("PATCH", "/clubs/red-lion", {"takes_requests": False})
    assert (club["meets"], club["takes_requests"]) == ("Tuesdays", False)
    assert api("POST", "/clubs/red-lion/posts", {"headline": " "}).json() == {"detail": "headline: Give a headline."}
    first, second = (api.ok("POST", "/clubs/red-lion/posts", {"headline": headline}) for headline in ("One", "Two"))
    edited = api.ok("PATCH", f"/posts/{first['id']}", {"text": "More"})
    assert (edited["headline"], edited["text"]) == ("One", "More")
    assert api.ok("GET", "/clubs/red-lion/posts")["items"] == [second, edited]
    api.ok("DELETE", f"/posts/{first['id']}")
    assert api.ok("GET", "/clubs/red-lion/posts")["items"] == [second]
