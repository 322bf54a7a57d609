"""Asking to join a club, and each answer that an organiser can give."""

from datetime import timedelta

import pytest
from django.test import Client

from allfours.backups import revocations
from core.errors import Conflict, Forbidden, Invalid, NotFound, RateLimited
from overview.players import privacy
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.leagues.scenes import notice_texts
from tournaments.clubs import about, invitations, join_requests, roles
from tournaments.clubs.join_requests import ask_to_join
from tournaments.competitions.draw import drafts
from tournaments.joining import answers
from tournaments.models import Club, JoinRequest, User
from tournaments.models.accounts import Revocation

HOME, REQUESTS = "/clubs/red-lion/", "/clubs/red-lion/requests/"
ASKED = "Someone has asked to join Red Lion"


@pytest.fixture
def zoe(cast):
    return User.objects.create_user("zoe", name="Zoe Hart")


def is_member(user):
    return user.memberships.filter(club__slug="red-lion").exists()


def joining_token(club):
    club.refresh_from_db()
    return invitations.invitation_path(club).split("/")[2]


def test_a_visitor_signs_up_and_asks_in_one_step_and_is_accepted_in_one_tap(cast):
    typed = {"name": "Zoe Hart", "username": "zoe", "password1": "a long phrase", "message": "<b>Hello</b>"}
    refused = Client().post(f"{HOME}ask/", typed | {"phone": "ring me"})
    assert "Give one phone number" in refused.text
    assert "&lt;b&gt;Hello" in refused.text
    assert not User.objects.named("zoe")
    assert "You have asked to join" in Client().post(f"{HOME}ask/", typed | {"phone": "07700 900123"}, follow=True).text
    zoe = User.objects.named("zoe")
    assert [notice_texts(user) for user in (cast.owner, cast.organiser, cast.scorer)] == [[ASKED], [ASKED], []]
    assert "Zoe Hart" not in Page(cast, cast.scorer, HOME).html

    home = Page(cast, cast.organiser, HOME)
    assert "“&lt;b&gt;Hello&lt;/b&gt;”" in home.html
    assert "Zoe Hart is now a member." in home.press("Accept").text
    assert (zoe.memberships.get().role, zoe.players.get().phone) == ("member", "07700 900123")
    assert notice_texts(zoe) == ["You are now a member of Red Lion, and play as Zoe Hart"]
    assert (notice_texts(cast.owner), tables_holding("900123")) == ([], ["tournaments_player"])
    assert "has been answered or withdrawn" in home.press("Decline").text
    assert is_member(zoe)


@pytest.mark.parametrize("listed", ["zoe hart", "Zoë Hart", "Z Hart"])
def test_a_name_on_the_list_is_offered_but_never_taken_unasked(cast, zoe, listed):
    player, _ = cast.players([listed, "Ann Lee"])
    ask_to_join(zoe, cast.club)
    page = Page(cast, cast.owner, REQUESTS)
    assert "Accept as a new player" in page.text
    assert "Accept as Ann" not in page.text
    page.press(f"Accept as {listed}")
    assert (zoe.players.get(), cast.club.players.count()) == (player, 2)


def test_linking_to_a_player_who_is_taken_changes_nothing(cast, zoe):
    request, taken = ask_to_join(zoe, cast.club, "Hello"), cast.player_of(cast.member)
    elsewhere = Club.objects.get(slug="elsewhere").players.create(name="Far")
    for player in (taken, elsewhere):
        with pytest.raises(Conflict, match="has an account already, or is no longer on the list"):
            answers.accept(cast.owner, cast.club, request.pk, player.pk)
    assert (is_member(zoe), join_requests.pending_request(zoe, cast.club).message) == (False, "Hello")


def test_accepting_makes_the_entry_that_was_asked_for_or_says_why_not(cast, zoe):
    open_event, drawn = cast.draft(name="Open"), cast.draft(cast.players("AB"), name="Drawn")
    request = ask_to_join(zoe, cast.club)
    for event in (open_event, drawn):
        zoe.entry_requests.create(competition=event)
    drafts.publish_draw(cast.owner, drawn)
    assert "Wants to enter Open." in Page(cast, cast.owner, HOME).text
    entries = answers.accept(cast.owner, cast.club, request.pk).entries
    assert entries[0] == "Zoe Hart is entered in Open."
    assert entries[1].startswith("Zoe Hart could not be entered in Drawn.")
    assert [entry.name for entry in open_event.entries.all()] == ["Zoe Hart"]
    assert notice_texts(zoe)[-1].startswith("You could not be entered in Drawn")


def test_someone_declined_waits_a_week_during_which_they_can_still_be_accepted(cast, zoe):
    request = ask_to_join(zoe, cast.club, "Let me in", "07700 900123")
    answers.decline(cast.owner, cast.club, request.pk)
    assert (notice_texts(zoe), tables_holding("900123")) == (["Red Lion has declined your request"], [])
    with pytest.raises(Conflict, match="ask again a week after"):
        ask_to_join(zoe, cast.club)
    JoinRequest.objects.update(answered_at=request.asked_at - timedelta(days=8))
    with pytest.raises(Conflict, match="has been answered"):
        answers.accept(cast.owner, cast.club, request.pk)
    answers.decline(cast.owner, cast.club, ask_to_join(zoe, cast.club).pk)
    Page(cast, cast.owner, REQUESTS).press("Accept")
    assert is_member(zoe)


def test_a_ban_stops_requests_and_the_joining_link_until_it_is_lifted(cast, zoe):
    ask_to_join(zoe, cast.club)
    page = Page(cast, cast.organiser, REQUESTS).press("Ban")
    with pytest.raises(Forbidden, match="do not take requests from this account"):
        ask_to_join(zoe, cast.club)
    with pytest.raises(Forbidden, match="banned"):
        invitations.accept_invitation(zoe, joining_token(cast.club))
    answers.withdraw(zoe, "red-lion")
    assert "Ask to join" not in Page(cast, zoe, HOME).text
    assert "Let back" not in Page(cast, cast.owner, f"{HOME}members/").text
    assert "Zoe Hart can ask to join again." in page.press("Lift the ban").text
    assert "already been lifted" in page.press("Lift the ban", form_key="another").text
    assert not is_member(zoe)
    assert ask_to_join(zoe, cast.club).state == "pending"


def test_a_ban_outlasts_a_restore_of_the_request(cast, zoe):
    answers.ban(cast.owner, cast.club, ask_to_join(zoe, cast.club).pk)
    revoked = revocations.read()
    JoinRequest.objects.update(state="pending")
    for rows in (cast.club.former_members, Revocation.objects):
        rows.all().delete()
    revocations.carry_over(revoked)
    assert not join_requests.pending_requests(cast.club)
    with pytest.raises(Forbidden):
        ask_to_join(zoe, cast.club)


def test_a_removed_member_cannot_ask_and_one_who_left_can(cast):
    roles.remove_member(cast.owner, cast.club, cast.member.memberships.get().pk)
    roles.remove_member(cast.scorer, cast.club, cast.scorer.memberships.get().pk)
    with pytest.raises(Forbidden):
        ask_to_join(cast.member, cast.club)
    assert ask_to_join(cast.scorer, cast.club).state == "pending"
    assert ask_to_join(cast.organiser, cast.club) is None


def test_withdrawing_leaves_nothing_even_if_the_club_has_become_private(cast, zoe):
    request = ask_to_join(zoe, cast.club)
    zoe.entry_requests.create(competition=cast.draft())
    page = Page(cast, zoe, HOME)
    Club.objects.update(is_public=False)
    assert "Your request is withdrawn." in page.press("Withdraw the request").text
    assert (JoinRequest.objects.count(), zoe.entry_requests.count(), notice_texts(cast.owner)) == (0, 0, [])
    with pytest.raises(Conflict, match="withdrawn"):
        answers.accept(cast.owner, cast.club, request.pk)
    with pytest.raises(NotFound):
        ask_to_join(zoe, cast.club)


def test_joining_by_invitation_settles_a_request_unless_an_entry_waits_on_it(cast, zoe):
    event = cast.draft()
    request, _ = (ask_to_join(user, cast.club) for user in (zoe, cast.outsider))
    zoe.entry_requests.create(competition=event)
    for user in (zoe, cast.outsider):
        invitations.accept_invitation(user, joining_token(cast.club))
    assert (list(JoinRequest.objects.all()), notice_texts(cast.owner)) == ([request], [ASKED])
    with pytest.raises(Conflict, match="has since joined by invitation"):
        answers.ban(cast.owner, cast.club, request.pk)
    Page(cast, cast.owner, HOME).press("Accept")
    assert list(event.entries.get().players.all()) == [zoe.players.get()]


def test_asking_again_or_as_a_member_makes_no_page_refresh(cast, zoe):
    ask_to_join(zoe, cast.club, "Hello")
    revision = Club.objects.get(pk=cast.club.pk).revision
    for user in (zoe, cast.member):
        ask_to_join(user, cast.club, "Hello")
    assert Club.objects.get(pk=cast.club.pk).revision == revision


def test_the_limits(cast, zoe, monkeypatch):
    with pytest.raises(Invalid, match="Keep this to 300 characters; it has 301"):
        ask_to_join(zoe, cast.club, "x" * 301)
    for _ in range(10):
        assert ask_to_join(zoe, cast.club) == ask_to_join(zoe, cast.club)
        assert notice_texts(cast.owner) == [ASKED]
        answers.withdraw(zoe, "red-lion")
    with pytest.raises(RateLimited):
        ask_to_join(zoe, cast.club)
    monkeypatch.setattr(join_requests, "MAX_PENDING", 1)
    monkeypatch.setattr(join_requests, "MAX_ANNOUNCED", 0)
    ask_to_join(cast.outsider, cast.club)
    assert notice_texts(cast.owner) == []
    assert "can take no more" in join_requests.find_objection(None, cast.club)
    about.change_about(cast.organiser, cast.club, takes_requests=False)
    assert "only by invitation" in Page(cast, None, f"{HOME}ask/").text
    assert join_requests.find_objection(cast.outsider, cast.club) is None


def test_asking_does_not_open_sign_up_on_a_site_that_is_by_invitation(cast, settings):
    settings.SIGNUP = "invite"
    answer = Client().post(f"{HOME}ask/", {"name": "Zoe", "username": "zoe", "password1": "a long phrase"})
    assert "by invitation" in answer.text
    assert not User.objects.named("zoe")


def test_declining_all_spares_a_request_that_came_after_the_page(cast, zoe):
    shown, later = (ask_to_join(user, cast.club) for user in (zoe, cast.outsider))
    assert answers.decline_all(cast.owner, cast.club, shown.pk) == 1
    assert list(join_requests.pending_requests(cast.club)) == [later]


def test_making_a_former_member_anonymous_erases_their_new_request(cast):
    player = cast.player_of(cast.member)
    roles.remove_member(cast.member, cast.club, cast.member.memberships.get().pk)
    ask_to_join(cast.member, cast.club, phone="07700 900123")
    privacy.anonymise(cast.owner, player)
    assert (tables_holding("900123"), notice_texts(cast.owner)) == ([], [])


def test_the_api(cast, zoe):
    stranger, organiser, path = cast.api(zoe), cast.api(cast.organiser), "/clubs/red-lion/join-requests"
    first = stranger.ok("POST", path, {})
    organiser.ok("POST", f"/join-requests/{first['id']}/ban")
    assert stranger("POST", path, {}).status_code == 403
    assert organiser.ok("GET", f"{path}?state=banned")["count"] == 1
    organiser.ok("DELETE", f"/join-requests/{first['id']}/ban")
    asked = stranger.ok("POST", path, {"message": "Hi", "phone": "07700 900123"})
    details = {"name": "Zoe Hart", "username": "zoe", "message": "Hi", "phone": "07700 900123"}
    assert organiser.ok("GET", path)["items"] == [asked | details]
    (player,) = cast.players(["Mrs Hart"])
    accepted = organiser.ok("POST", f"/join-requests/{asked['id']}/accept", {"player": player.pk})
    assert (accepted, zoe.players.get()) == ({"player": player.pk, "entries": []}, player)
    assert stranger("POST", path, {}).status_code == 409
