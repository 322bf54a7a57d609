"""Handing a player's record to a new account."""

import pytest

from core.errors import Conflict, Forbidden
from overview import hand_over
from overview.deletion import accounts
from tests.games.scenes import seated_match
from tests.support.pages import Page
from tests.tournaments.accounts.scenes import OLD, has_password, is_signed_in, shown_once, with_address, with_password
from tournaments.clubs import invitations, private_links
from tournaments.models import Membership, Player, Role, User


def roles_of(user):
    return dict(user.memberships.values_list("club__slug", "role"))


def accept(user, player):
    player.refresh_from_db()
    invitations.accept_invitation(user, invitations.invitation_path(player).split("/")[-2])


def test_the_record_moves_and_the_old_account_is_neither_entered_nor_changed(cast):
    old = with_address(with_password(cast.outsider))
    Membership.objects.create(club=cast.club, user=old)
    player, browser = cast.player_of(old), cast.browser(old)
    cast.friendly(player, *cast.players(1))
    ledger, link = cast.ledger(), private_links.path_for(player)

    page = Page(cast, cast.organiser, f"/players/{player.pk}/new-account/")
    invitation = shown_once(page.press("Make the invitation").response)
    newcomer = cast.browser(None)
    newcomer.post(invitation, {"name": "Outsider", "username": "again", "password1": "a long phrase"})
    new = User.objects.get(username="again")
    assert (new.players.get(), cast.ledger(), new.email) == (player, ledger, "")
    assert (roles_of(new), roles_of(old)) == ({"red-lion": "member"}, {"elsewhere": "owner"})
    assert (has_password(old, OLD), is_signed_in(browser), newcomer.get(link).status_code) == (True, True, 404)
    assert "is handing your record to a new account" in old.notices.get().text
    assert "changed while you had the page open" in page.press("Make the invitation", form_key="new").text
    assert Player.objects.get(pk=player.pk).user == new


def test_only_an_owner_hands_over_the_record_of_someone_with_a_role_and_the_role_does_not_move(cast):
    Membership.objects.filter(user=cast.scorer).update(role=Role.OWNER)
    player = cast.player_of(cast.scorer)
    for actor in (cast.member, cast.organiser):
        with pytest.raises(Forbidden):
            hand_over.release_record(actor, player)
    with pytest.raises(Conflict, match="your own record"):
        hand_over.release_record(cast.scorer, player)
    hand_over.release_record(cast.owner, player)
    accept(cast.member, player)
    assert (roles_of(cast.member), roles_of(cast.scorer)) == ({"red-lion": "member"}, {})


def test_a_mistake_is_undone_by_the_invitation(cast):
    player = cast.player_of(cast.member)
    hand_over.release_record(cast.organiser, player)
    accept(cast.member, player)
    assert (cast.member.players.get(), roles_of(cast.member)) == (player, {"red-lion": "member"})


def test_a_record_is_not_handed_over_with_cards_in_its_hand(cast):
    seated_match(cast)
    cast.tasks.run()
    with pytest.raises(Conflict, match="middle of a game"):
        hand_over.release_record(cast.owner, cast.member.players.get())


def test_deleting_the_old_account_does_not_erase_a_record_that_is_being_handed_over(cast):
    player = cast.player_of(cast.member)
    hand_over.release_record(cast.organiser, player)
    accounts.delete_account(cast.member)
    assert Player.objects.get(pk=player.pk).name == "Member"
