"""How phone numbers are typed, and who can see them. tests/security also looks for one in every route's answer."""

import pytest

from core.errors import Invalid
from overview.players import merge, privacy
from tests.support.cast import match_between
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.joining.scenes import league_with_captains
from tournaments.clubs import invitations, roles
from tournaments.clubs.permissions import get_access
from tournaments.clubs.phone_numbers import clean_phone, dial_string, players_with_visible_phones
from tournaments.competitions.entries import teams
from tournaments.joining import squads
from tournaments.models import Competition, Entry, Match, Team
from tournaments.people.details import change_player

NUMBER = "07700 900123"


@pytest.mark.parametrize(
    ("typed", "stored", "dialled"),
    [
        (" 07700  900123 ", NUMBER, "07700900123"),
        ("+44 (0)20 7946 0123", "+44 (0)20 7946 0123", "+442079460123"),
        ("\u202a+1 (868) 555\u20110123\u202c", "+1 (868) 555-0123", "+18685550123"),
        ("(+44) 7700\u00a0900123", "(+44) 7700 900123", "+447700900123"),
        ("tel:555.0123", "555.0123", "5550123"),
        ("020/7946 0123 ext. 12", "020/7946 0123 ext. 12", "02079460123;ext=12"),
        ("\u0665\u0665\u0665-\uff10\uff11\uff12\uff13", "555-0123", "5550123"),
        ("", "", ""),
    ],
)
def test_a_number_is_kept_as_it_was_typed(typed, stored, dialled):
    assert (clean_phone(typed), dial_string(stored)) == (stored, dialled)


@pytest.mark.parametrize(
    "typed", ["ring me", "12345", "1" * 18, "-907779", "555-0123 / 555-0124", "=5550123", "1\0" * 7]
)
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(Invalid, match="Give one phone number"):
        clean_phone(typed)


def test_only_organisers_the_player_and_opposing_captains_see_a_number(cast):
    swan, crown = league_with_captains(cast, "Swan Crown", "Far Off")
    mate, far_away = squads.register(cast.owner, swan, "Mate"), cast.players(["Far Away"])[0]
    teams.save_team(cast.owner, Team.objects.get(name="Far"), "Far", [], far_away)
    cast.club.players.update(phone=NUMBER)

    def seen_by(user):
        return {player.name for player in players_with_visible_phones(get_access(user, cast.club))}

    assert seen_by(cast.organiser) == {"Member", "Mate", "Scorer", "Far Away"}
    assert seen_by(cast.scorer) == {"Scorer", "Member", "Mate"}
    assert seen_by(cast.member) == {"Member", "Scorer"}
    assert seen_by(cast.outsider) == seen_by(None) == set()
    teams.save_team(cast.member, Team(club=cast.club), "Snoopers", [far_away], swan.captain)
    assert seen_by(cast.member) == {"Member", "Scorer"}
    teams.save_team(cast.owner, swan, "Swan", [swan.captain], mate)
    assert seen_by(cast.member) == {"Member"}

    for rows, field, ended, running in (
        (Match.objects, "state", "void", "ready"),
        (Entry.objects.filter(team=crown), "withdrew_in", 1, None),
        (Competition.objects, "state", "finished", "running"),
    ):
        rows.update(**{field: ended})
        assert seen_by(cast.scorer) == {"Scorer"}
        rows.update(**{field: running})
    roles.remove_member(cast.owner, cast.club, cast.scorer.memberships.get().pk)
    assert seen_by(cast.scorer) == set()


def test_a_page_that_showed_a_number_does_not_show_it_to_the_next_viewer(cast):
    swan, _ = league_with_captains(cast)
    page = Page(cast, cast.member, f"/players/{swan.captain_id}/manage/")
    assert "Give one phone number" in page.press("Save", phone="none").text
    page.press("Save", phone=NUMBER)
    match = match_between(swan.entries.get().competition, "Swan", "Crown")
    for shown in (swan, swan.captain, match):
        assert 'href="tel:07700900123"' in Page(cast, cast.scorer, shown.get_absolute_url()).html
        assert "900123" not in Page(cast, cast.outsider, shown.get_absolute_url()).html
    listed = cast.api(cast.scorer).ok("GET", "/clubs/red-lion/phones")["items"]
    assert listed == [{"id": swan.captain_id, "name": "Member", "phone": NUMBER}]


def test_a_number_is_stored_in_one_place_and_follows_a_merge_and_an_erasure(cast):
    kept, duplicate = cast.players(["Zoe Hart", "Z Hart"])
    cast.imported("members", "name,phone\nZ Hart,07700 900124\n")
    body = {"phone": NUMBER}
    cast.api(cast.owner).client.patch(f"/api/v1/players/{duplicate.pk}", body, "application/json")
    assert tables_holding("900123") == ["tournaments_player"]
    kept = merge.merge_players(cast.owner, kept, duplicate)
    assert privacy.export_player_data(cast.owner, kept)["player"]["phone"] == NUMBER
    cast.api(cast.owner).ok("POST", "/clubs/red-lion/exports", {"what": "members", "format": "csv"})
    privacy.anonymise(cast.owner, kept)
    assert tables_holding("900123") + tables_holding("900124") == []


def test_a_members_number_goes_with_them_to_the_record_that_they_claim(cast):
    change_player(cast.member, cast.player_of(cast.member), phone=NUMBER)
    (listed,) = cast.players(["Old Record"])
    invitations.accept_invitation(cast.member, invitations.invitation_path(listed).split("/")[2])
    assert list(cast.club.players.values_list("name", "phone")) == [("Old Record", NUMBER)]
