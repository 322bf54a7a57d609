"""Joining, leaving and losing a role, and the access that ends with each."""

import re
from io import StringIO

import pytest
from django.core.management import call_command

from core.errors import Conflict, Forbidden, NotFound
from overview.players import merge
from tournaments.accounts import credentials
from tournaments.clubs import claims, invitations, private_links, roles
from tournaments.models import ApiToken, Player, Role, User

MEMBERS = "/clubs/red-lion/members/"


def invitation(invited_to):
    invited_to.refresh_from_db()
    return invitations.invitation_path(invited_to).split("/")[2]


def opens(cast, *paths):
    return [cast.browser(None).get(path, follow=True).status_code == 200 for path in paths]


def membership(cast, user):
    return cast.club.memberships.get(user=user).pk


def test_a_removed_member_loses_every_way_in(cast):
    player, joining = cast.player_of(cast.member), invitation(cast.club)
    (rival,) = cast.players(["Rival"])
    cast.started([player, rival])
    link, rivals_link = private_links.path_for(player), private_links.path_for(rival)
    assert opens(cast, link) == [True]

    cast.browser(cast.owner).post(f"{MEMBERS}{membership(cast, cast.member)}/remove/")
    assert opens(cast, link, rivals_link) == [False, True]
    with pytest.raises(NotFound):
        invitations.read_invitation(joining)
    for fresh in (invitation(cast.club), invitation(rival)):
        with pytest.raises(Forbidden, match="Ask an organiser to let you back"):
            invitations.accept_invitation(cast.member, fresh)
        assert "You were removed" in cast.browser(cast.member).get(f"/join/{fresh}/").text
    assert not cast.member.memberships.exists()


def test_an_organiser_lets_a_removed_member_back_as_their_old_player(cast):
    player, organiser = cast.player_of(cast.scorer), cast.browser(cast.organiser)
    roles.remove_member(cast.owner, cast.club, membership(cast, cast.scorer))
    assert "let-back" not in cast.browser(cast.member).get(MEMBERS).text
    organiser.post(re.search(r"/clubs/[^\"]+/let-back/", organiser.get(MEMBERS).text)[0])
    assert (cast.scorer.memberships.get().role, cast.scorer.players.get()) == ("member", player)
    assert "let-back" not in organiser.get(MEMBERS).text


def test_their_own_players_new_invitation_lets_them_back_too(cast):
    player = cast.player_of(cast.member)
    old = invitation(player)
    roles.remove_member(cast.owner, cast.club, membership(cast, cast.member))
    with pytest.raises(NotFound):
        invitations.accept_invitation(cast.member, old)
    invitations.accept_invitation(cast.member, invitation(player))
    assert (cast.member.players.get(), list(roles.barred_members(cast.club))) == (player, [])


def test_someone_who_leaves_loses_their_link_and_may_join_again(cast):
    link, joining = private_links.path_for(cast.player_of(cast.member)), invitation(cast.club)
    roles.remove_member(cast.member, cast.club, membership(cast, cast.member))
    assert opens(cast, link) == [False]
    invitations.accept_invitation(cast.member, joining)
    assert (cast.member.memberships.count(), cast.club.players.count()) == (1, 1)


@pytest.mark.parametrize("how", ["demoted", "removed", "leaves"])
def test_the_links_that_an_organiser_could_have_kept_end_with_the_role(cast, how):
    seen, replaced, unseen = cast.players("ABC")
    old, _ = private_links.hand_out(cast.organiser, [seen, replaced])
    private_links.revoke(cast.owner, replaced)
    kept = private_links.hand_out(cast.owner, list(Player.objects.filter(name__in="BC")))
    sent = [f"/join/{invitation(each)}/" for each in (cast.club, unseen)]
    assert all(opens(cast, old, *kept, *sent))

    if how == "demoted":
        roles.set_role(cast.owner, cast.club, membership(cast, cast.organiser), Role.SCORER)
    else:
        actor = cast.owner if how == "removed" else cast.organiser
        roles.remove_member(actor, cast.club, membership(cast, cast.organiser))
    assert opens(cast, old, *sent, *kept) == [False, False, False, True, True]


def test_showing_or_printing_a_link_counts_as_seeing_it(cast, settings):
    settings.SITE_URL = "https://cards.example.org"
    shown, *printed, _ = cast.players("ABCD")
    browser = cast.browser(cast.organiser)
    browser.get(f"/players/{shown.pk}/link/")
    browser.get(f"/competitions/{cast.draft(printed).pk}/print/links/")
    assert list(cast.organiser.memberships.get().links_seen.all()) == [shown, *printed]


def test_other_changes_of_role_end_no_link(cast):
    joining = invitation(cast.club)
    for user, role in ((cast.organiser, Role.OWNER), (cast.owner, Role.ORGANISER), (cast.scorer, Role.MEMBER)):
        roles.set_role(cast.organiser if user == cast.scorer else cast.owner, cast.club, membership(cast, user), role)
    assert invitation(cast.club) == joining


def test_a_demotion_asks_first_and_a_stale_page_changes_nothing(cast):
    private_links.hand_out(cast.organiser, cast.players(2))
    owner, path = cast.browser(cast.owner), f"{MEMBERS}{membership(cast, cast.organiser)}/"
    assert "the private links of 2 players" in owner.post(f"{path}role/", {"role": "member", "ask": ""}).text
    for action in ("role/", "remove/"):
        page = owner.post(path + action, {"role": "member", "seen": "scorer"}, follow=True)
        assert "The role of Organiser changed while you had the page open" in page.text
    assert cast.organiser.memberships.get().role == "organiser"


def test_a_merge_ends_the_links_of_the_record_that_goes(cast):
    kept, gone = cast.players("AB")
    links = [private_links.path_for(kept), private_links.path_for(gone), f"/join/{invitation(gone)}/"]
    merge.merge_players(cast.owner, kept, gone)
    assert opens(cast, *links) == [True, False, False]


def test_a_new_password_ends_the_tokens(cast):
    cast.member.set_password("a long phrase")
    cast.member.save()
    own, other = credentials.issue_token(cast.member), credentials.issue_token(cast.scorer)
    form = {"oldpassword": "a long phrase", "password1": "another phrase", "password2": "another phrase"}
    assert cast.browser(cast.member).post("/account/password/", form).status_code == 302
    assert (ApiToken.owner_of(own), ApiToken.owner_of(other)) == (None, cast.scorer)


def test_a_password_set_by_command_ends_the_tokens(cast, monkeypatch):
    token, browser, said = credentials.issue_token(cast.member), cast.browser(cast.member), StringIO()
    monkeypatch.setattr("getpass.getpass", lambda prompt: "another phrase")
    call_command("changepassword", "MEMBER", stdout=said)
    assert "Changed the password of member, and revoked 1 API token." in said.getvalue()
    assert (ApiToken.owner_of(token), browser.get("/account/").status_code) == (None, 302)


def test_usernames_that_differ_only_in_case_are_one(cast):
    def sign(action, **form):
        return cast.browser(None).post(f"/account/sign-{action}/", form)

    assert sign("up", name="Émile", username="Émile", password1="a long phrase").status_code == 302
    assert "Someone has that username" in sign("up", name="Other", username="émile", password1="a long phrase").text
    assert sign("in", login="éMILE", password="a long phrase").status_code == 302
    assert sign("in", login="Emile", password="a long phrase").status_code == 200


class TestJoiningUnderAListedName:
    @pytest.fixture
    def listed(self, cast):
        User.objects.filter(pk=cast.outsider.pk).update(name="emile o'neil")
        cast.outsider.refresh_from_db()
        (player,) = cast.players(["Émile O’Neil"])
        invitations.accept_invitation(cast.outsider, invitation(cast.club))
        return player

    def test_both_are_told_and_one_tap_links_them(self, cast, listed):
        for path in ("/clubs/red-lion/", "/clubs/red-lion/players/", cast.draft().get_absolute_url()):
            page = cast.browser(cast.outsider).get(path).text
            assert ("as soon as an organiser confirms" in page, "Put me on the list" in page) == (True, False)
        assert [user.notices.count() for user in (cast.owner, cast.organiser, cast.scorer)] == [1, 1, 0]
        assert "has the same name" not in cast.browser(cast.scorer).get(MEMBERS).text

        organiser = cast.browser(cast.organiser)
        assert f'value="{listed.pk}">This is Émile O’Neil<' in organiser.get(cast.organiser.notices.get().path).text
        organiser.post(f"{MEMBERS}{membership(cast, cast.outsider)}/player/", {"player": listed.pk})
        assert cast.club.players.get().user == cast.outsider
        assert cast.outsider.notices.get().text == "You can now play in Red Lion, as Émile O’Neil"
        assert (claims.pending_claims(cast.club), cast.club.audit_entries.first().actor) == ([], cast.organiser)

    def test_a_second_player_is_made_only_on_purpose(self, cast, listed):
        browser = cast.browser(cast.outsider)
        browser.post("/clubs/red-lion/players/me/")
        assert cast.club.players.count() == 1
        browser.post("/clubs/red-lion/players/me/", {"namesake": "yes"})
        assert [player.user for player in cast.club.players.all()] == [None, cast.outsider]
        with pytest.raises(Conflict, match="already on the list"):
            claims.link_member(cast.organiser, cast.club, membership(cast, cast.outsider), listed.pk)

    def test_a_mistaken_link_can_be_taken_back(self, cast, listed):
        organiser = cast.browser(cast.organiser)
        claims.link_member(cast.organiser, cast.club, membership(cast, cast.outsider), listed.pk)
        organiser.post(f"/players/{listed.pk}/unlink/", {"seen": cast.outsider.pk})
        assert cast.browser(cast.outsider).get(f"/players/{listed.pk}/data/").status_code == 403
        organiser.post(f"{MEMBERS}{membership(cast, cast.outsider)}/player/", {"player": "new"})
        assert [player.user for player in cast.club.players.all()] == [None, cast.outsider]
