"""Founding a club, invitations, roles and removing players."""

import pytest

from core.errors import Conflict, Forbidden, NotFound
from tournaments.accounts import credentials
from tournaments.clubs import invitations, players, roles
from tournaments.models import ApiToken, Club, Role, User

NEWCOMER = {"name": "Zoë  Ali", "username": "zoe", "password1": "a long phrase"}


def token_of(invited_to):
    return invitations.invitation_path(invited_to).split("/")[2]


def test_signing_up_and_founding_a_club_needs_no_e_mail(cast):
    browser = cast.browser(None)
    assert browser.post("/account/sign-up/", NEWCOMER).url == "/"
    form = {"name": "Red Lion", "time_zone": "Europe/London", "founder_plays": "on"}
    assert browser.post("/found-a-club/", form).url == "/clubs/red-lion-2/"
    club = Club.objects.get(slug="red-lion-2")
    assert (club.is_public, club.memberships.get().role, club.players.get().name) == (False, "owner", "Zoë Ali")

    browser.post("/account/sign-out/")
    assert browser.get("/clubs/red-lion-2/").status_code == 404
    browser.post("/account/sign-in/", {"login": "ZOE", "password": "a long phrase"})
    assert browser.get("/clubs/red-lion-2/").status_code == 200


def test_an_invitation_signs_up_and_claims_a_player_once(cast, settings):
    settings.SIGNUP = "invite"
    (player,) = cast.players(["Zoë"])
    link, browser = invitations.invitation_path(player), cast.browser(None)
    browser.post("/account/sign-up/", NEWCOMER)
    assert not User.objects.filter(username="zoe").exists()

    assert browser.post(link, NEWCOMER).url == "/clubs/red-lion/"
    player.refresh_from_db()
    assert (player.user.username, player.user.memberships.get().role) == ("zoe", "member")
    assert cast.browser(cast.outsider).post(link).status_code == 404
    assert browser.post("/found-a-club/", {"name": "Mine", "time_zone": "UTC"}).status_code == 403


def test_a_joining_link_works_until_it_is_revoked(cast):
    token = token_of(cast.club)
    for _ in range(2):
        invitations.accept_invitation(cast.outsider, token)
    assert cast.club.players.get().user == cast.outsider
    invitations.revoke_invitation(cast.organiser, cast.club)
    for spent in (token, token.replace("-0.", "-1.")):
        with pytest.raises(NotFound):
            invitations.read_invitation(spent)


def test_joining_under_a_listed_name_makes_no_second_player(cast):
    (listed,) = cast.players(["OUTSIDER"])
    invitations.accept_invitation(cast.outsider, token_of(cast.club))
    assert list(cast.club.players.values_list("user", flat=True)) == [None]
    membership = cast.club.memberships.get(user=cast.outsider)
    cast.browser(cast.organiser).post(f"/clubs/red-lion/members/{membership.pk}/player/", {"player": listed.pk})
    assert cast.club.players.get().user == cast.outsider


def test_claiming_a_record_replaces_an_unused_one_and_never_a_used_one(cast):
    first, second = cast.players("AB")
    cast.player_of(cast.member)
    invitations.accept_invitation(cast.member, token_of(first))
    assert list(cast.club.players.values_list("name", "user")) == [("A", cast.member.pk), ("B", None)]
    cast.draft([first])
    with pytest.raises(Conflict, match="already play in Red Lion as A"):
        invitations.accept_invitation(cast.member, token_of(second))


def test_only_an_owner_sets_roles_and_a_club_keeps_one(cast):
    of = {membership.user: membership.pk for membership in cast.club.memberships.all()}
    with pytest.raises(Forbidden):
        roles.set_role(cast.organiser, cast.club, of[cast.organiser], Role.OWNER)
    with pytest.raises(Conflict, match="needs an owner"):
        roles.remove_member(cast.owner, cast.club, of[cast.owner])
    roles.set_role(cast.owner, cast.club, of[cast.member], Role.OWNER)
    roles.remove_member(cast.owner, cast.club, of[cast.owner])
    assert cast.club.memberships.get(role="owner").user == cast.member


def test_a_member_who_leaves_leaves_their_player_behind(cast):
    player = cast.player_of(cast.member)
    roles.remove_member(cast.member, cast.club, cast.member.memberships.get().pk)
    player.refresh_from_db()
    assert (player.name, player.user) == ("Member", None)


def test_a_player_with_an_entry_cannot_be_removed(cast):
    entered, spare = cast.players("AB")
    cast.draft([entered])
    players.remove_player(cast.organiser, spare)
    with pytest.raises(Conflict):
        players.remove_player(cast.organiser, entered)
    assert list(cast.club.players.all()) == [entered]


def test_a_token_is_stored_only_as_a_digest(cast):
    token = credentials.issue_token(cast.member)
    assert token not in str(list(ApiToken.objects.values()))
    assert (ApiToken.owner_of(token), ApiToken.owner_of(token[:-1])) == (cast.member, None)


def test_a_stale_settings_page_does_not_make_a_private_club_public(cast):
    browser, path = cast.browser(cast.owner), "/clubs/red-lion/settings/"
    form = {"name": "Red Lion", "time_zone": "UTC", "seen": browser.get(path).context["form"].seen}
    assert browser.post(path, form).status_code == 302
    assert "Nothing was saved" in browser.post(path, form | {"name": "Swan", "is_public": "on"}).text
    assert Club.objects.values_list("name", "is_public").get(slug="red-lion") == ("Red Lion", False)
