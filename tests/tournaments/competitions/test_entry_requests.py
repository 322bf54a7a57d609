"""A stranger asks to enter an event, and is entered when the club accepts them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Conflict
from overview.agenda import list_entered_events
from overview.players import privacy
from tests.support.pages import Page
from tournaments.competitions import setup
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import partners, registration, teams
from tournaments.competitions.entries.entry_requests import ask_to_enter
from tournaments.joining import answers
from tournaments.models import EntryRequest, Team, User

ACCOUNT = {"name": "Ann Lee", "username": "ann", "password1": "a long phrase"}


def accept(cast, user=None, player=None):
    request = cast.club.join_requests.get(user=user or cast.outsider)
    return answers.accept(cast.organiser, cast.club, request.pk, player and player.pk).entries


def test_one_form_signs_up_and_asks_and_a_fault_in_it_makes_no_account(cast):
    cup, browser = cast.draft(entry_kind="pair"), cast.browser(None)
    path = f"/competitions/{cup.pk}/enter/"
    for fault, error in (({"username": "ann lee"}, "with no spaces"), ({"partner": "ann lee"}, "not your own")):
        page = browser.post(path, ACCOUNT | fault).text
        assert (error in page, 'value="Ann Lee"' in page, User.objects.filter(username="ann").count()) == (1, 1, 0)
    assert "You have asked to enter" in browser.post(path, ACCOUNT | {"partner": "\u202eBo King"}, follow=True).text
    assert accept(cast, User.objects.get(username="ann")) == ["Ann Lee & Bo King are entered in Cup."]


def test_partners_who_each_ask_make_one_entry(cast):
    cup, bo = cast.draft(entry_kind="pair"), User.objects.create_user("bo", name="Bo")
    for user, partner in ((cast.outsider, "Cy"), (cast.outsider, "Bo"), (bo, "Outsider")):
        ask_to_enter(user, cup, partner)
    accept(cast)
    assert accept(cast, bo, cast.club.players.get(name="Bo")) == ["Bo & Outsider are entered in Cup."]
    assert (cup.entries.count(), EntryRequest.objects.count()) == (1, 0)


def test_two_strangers_with_no_partner_find_each_other(cast):
    cup, bo = cast.draft(entry_kind="pair"), User.objects.create_user("bo", name="Bo")
    for user in (cast.outsider, bo):
        Page(cast, user, f"/competitions/{cup.pk}/enter/").press("Ask to enter")
        assert list_entered_events(user) == [(cup, "Asked")]
        assert accept(cast, user) == [f"{user} is looking for a partner for Cup."]
        assert list_entered_events(user) == [(cup, "Needs a partner")]
    assert list(map(str, partners.players_looking(cup))) == ["Outsider", "Bo"]
    assert "You are entered" in Page(cast, bo, cup.get_absolute_url()).press("Play together").text
    assert (str(cup.entries.get()), cup.partner_searches.count()) == ("Bo & Outsider", 0)
    told = [user.notices.filter(text__startswith="You have a partner").count() for user in (cast.outsider, bo)]
    assert told == [1, 0]
    assert list_entered_events(cast.outsider) == [(cup, "Entered")]
    assert "Nothing else is arranged" not in Page(cast, bo, "/my-matches/").text


def test_a_member_looks_for_a_partner_only_while_they_could_enter(cast):
    cup, singles = cast.draft(entry_kind="pair"), cast.draft(entry_kind="player", name="Singles")
    ask_to_enter(cast.outsider, singles)
    accept(cast)
    looking = Page(cast, cast.outsider, cup.get_absolute_url()).press("I need a partner")
    assert "You are looking for a partner" in looking.text
    looking.press("Stop looking")
    assert not partners.players_looking(cup)
    registration.set_entry_open(cast.owner, cup, False)
    for event in (cup, singles):
        with pytest.raises(Conflict):
            partners.set_looking(cast.outsider, event, True)


def test_someone_who_is_made_anonymous_is_no_longer_looking(cast):
    cup = cast.draft(entry_kind="pair")
    ask_to_enter(cast.outsider, cup)
    accept(cast)
    privacy.anonymise(cast.owner, partners.players_looking(cup).get())
    assert (list(partners.players_looking(cup)), list_entered_events(cast.outsider)) == ([], [])


def test_asking_in_time_counts_until_the_draw(cast):
    field = cast.players("AB")
    closed, full, drawn = cast.draft(field, name="Closed"), cast.draft(field, name="Full", cap=2), cast.draft(field)
    for event in (closed, full, drawn):
        ask_to_enter(cast.outsider, event)
    setup.amend_competition(cast.owner, closed, None, {}, entries_close_at=timezone.now() - timedelta(minutes=1))
    drafts.publish_draw(cast.owner, drawn)
    with pytest.raises(Conflict, match="has closed"):
        ask_to_enter(User.objects.create_user("late"), closed)
    assert accept(cast) == [
        "Outsider is entered in Closed.",
        "Outsider is on the waiting list for Full.",
        "Outsider could not be entered in Cup. The draw for Cup has been made.",
    ]
    assert cast.outsider.notices.filter(text__startswith="You could not be entered in Cup").count() == 1


def test_a_stranger_founds_a_team_but_never_takes_one_over(cast):
    cup, shield = cast.draft(entry_kind="team"), cast.draft(entry_kind="team", name="Shield")
    ask_to_enter(cast.outsider, cup, team="Jacks")
    ask_to_enter(cast.outsider, shield, team="Kings")
    squad = cast.players("AB")
    kings = teams.save_team(cast.owner, Team(club=cast.club), "Kings", squad, squad[0])
    with pytest.raises(Conflict, match="Choose another name"):
        ask_to_enter(cast.outsider, cup, team="kings")
    accept(cast)
    assert (cup.entries.get().team.captain.user, shield.entries.count()) == (cast.outsider, 0)
    assert list(kings.squad.all()) == squad


def test_a_request_that_is_declined_or_taken_back_enters_nobody(cast):
    cup = cast.draft(entry_kind="player")
    asked = Page(cast, cast.outsider, f"/competitions/{cup.pk}/enter/").press("Ask to enter")
    asked.press("Take back my request")
    assert EntryRequest.objects.count() == 0
    ask_to_enter(cast.outsider, cup)
    answers.decline(cast.organiser, cast.club, cast.club.join_requests.get().pk)
    assert (EntryRequest.objects.count(), cup.entries.count()) == (0, 0)
    assert "declined your request" in Page(cast, cast.outsider, cup.get_absolute_url()).text


def test_a_site_that_is_by_invitation_signs_nobody_up(cast, settings):
    settings.SIGNUP = "invite"
    page = cast.browser(None).post(f"/competitions/{cast.draft().pk}/enter/", ACCOUNT)
    assert ("Sign-up is by invitation" in page.text, User.objects.filter(username="ann").count()) == (True, 0)


def test_making_a_player_anonymous_erases_requests_that_name_them(cast):
    (partner,) = cast.players(["Bo King"])
    ask_to_enter(cast.outsider, cast.draft(entry_kind="pair"), "bo  KING")
    privacy.anonymise(cast.owner, partner)
    assert EntryRequest.objects.count() == 0
