"""A captain registers a player, with and without an organiser's approval."""

import pytest

from core.errors import Conflict, Forbidden, Invalid
from overview.players import merge, privacy
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.joining.scenes import league_with_captains
from tests.tournaments.leagues.scenes import notice_texts
from tournaments.competitions.entries import teams
from tournaments.joining import squads
from tournaments.models import Season, SquadRequest


def entered(team):
    return sorted(team.entries.get().players.values_list("name", flat=True))


def test_a_new_player_can_play_at_once_unless_the_season_says_otherwise(cast):
    swan, crown = league_with_captains(cast, squad_limit=2)
    page = Page(cast, cast.member, f"/teams/{swan.pk}/register/")
    assert "Zoe Hart is in the squad." in page.press("Add to the squad", name=" Zoe  Hart").text
    assert entered(swan) == ["Member", "Zoe Hart"]
    assert notice_texts(cast.owner, "member") == ["Swan has put a new player, Zoe Hart, on the club’s list"]
    assert "already registered for Swan" in page.press("Add to the squad", name="zoe hart").text
    assert "at most 2 players" in page.press("Add to the squad", name="Third Man").text
    with pytest.raises(Conflict, match="already on the club’s list"):
        squads.register(cast.scorer, crown, "Zoe Hart")
    with pytest.raises(Conflict, match=r"Zoe Hart has already entered .* for Swan"):
        squads.register(cast.scorer, crown, player=cast.club.players.get(name="Zoe Hart"))
    with pytest.raises(Invalid, match="Give a new player’s name or choose"):
        squads.register(cast.scorer, crown)
    with pytest.raises(Forbidden):
        squads.register(cast.scorer, swan, "Spy")
    assert cast.club.players.count() == 3


def test_a_player_waits_for_approval_and_a_captain_has_no_way_round_it(cast):
    swan, crown = league_with_captains(cast, approves_players=True)
    (listed,) = cast.players(["Ann Lee"])
    for squad, captain in (([listed], swan.captain), ([], listed)):
        with pytest.raises(Conflict, match="an organiser approves each new player, so register Ann Lee"):
            teams.save_team(cast.member, teams.find_team(swan.pk), "Swan", squad, captain)
    request = squads.register(cast.member, swan, "Zoe Hart")
    with pytest.raises(Forbidden):
        squads.approve(cast.member, cast.club, request.pk)
    with pytest.raises(Forbidden):
        squads.decline(cast.scorer, cast.club, request.pk)
    assert (entered(swan), tables_holding("Zoe Hart")) == (["Member"], ["tournaments_squadrequest"])
    assert "Zoe" not in Page(cast, cast.scorer, swan.get_absolute_url()).text
    assert notice_texts(cast.owner, "member") == ["Swan has registered a player, who needs your approval"]

    home = Page(cast, cast.organiser, "/clubs/red-lion/")
    assert "Zoe Hart can now play for Swan." in home.press("Approve").text
    assert "has been answered" in home.press("Approve", form_key="another").text
    assert entered(swan) == ["Member", "Zoe Hart"]
    assert notice_texts(cast.member, "member") == ["Zoe Hart can now play for Swan"]
    assert notice_texts(cast.owner, "member") == []
    assert squads.register(cast.organiser, crown, player=listed) == listed


def test_a_registration_is_declined_withdrawn_or_refused_when_the_squad_has_filled(cast):
    swan, _ = league_with_captains(cast, approves_players=True)
    declined, _, late = (squads.register(cast.member, swan, name) for name in ("Ann Lee", "Bo King", "Cy Young"))
    squads.decline(cast.owner, cast.club, declined.pk)
    assert "Bo King will not join Swan." in Page(cast, cast.member, swan.get_absolute_url()).press("Withdraw").text
    Season.objects.update(squad_limit=1)
    with pytest.raises(Conflict, match="at most 1 players"):
        squads.approve(cast.owner, cast.club, late.pk)
    assert notice_texts(cast.member, "member") == ["An organiser has declined Ann Lee for Swan"]
    assert (list(SquadRequest.objects.all()), cast.club.players.count()) == ([late], 2)


def test_registrations_follow_a_merge_and_go_with_an_erasure(cast):
    swan, crown = league_with_captains(cast, approves_players=True)
    squads.decline(cast.owner, cast.club, squads.register(cast.member, swan, "Zoe Hart").pk)
    squads.register(cast.scorer, crown, "ZOE HART")
    kept, duplicate = cast.players(["Zoe Hart", "Z Hart"])
    for player in (kept, duplicate):
        squads.register(cast.member, swan, player=player)
    merge.merge_players(cast.owner, kept, duplicate)
    assert swan.squad_requests.get().player == kept
    privacy.anonymise(cast.owner, kept)
    assert (SquadRequest.objects.count(), tables_holding(" Hart"), notice_texts(cast.owner, "member")) == (0, [], [])


def test_the_api(cast):
    swan, _ = league_with_captains(cast, approves_players=True)
    captain, path = cast.api(cast.member), "/clubs/red-lion/squad-requests"
    asked = captain.ok("POST", f"/teams/{swan.pk}/players", {"name": "Zoe Hart"})
    assert asked == {"id": SquadRequest.objects.get().pk, "team": swan.pk, "player": None, "name": "Zoe Hart"}
    assert asked.items() <= captain.ok("GET", path)["items"][0].items()
    assert cast.api(cast.scorer).ok("GET", path)["items"] == []
    approved = cast.api(cast.owner).ok("POST", f"/squad-requests/{asked['id']}/approve")
    assert swan.squad.get(name="Zoe Hart").pk == approved["player"]
