"""Tests a player's page, and merging, exporting and anonymising a player."""

import json
from datetime import UTC, datetime

import pytest
from django.apps import apps

import engine
from core.errors import Conflict, Forbidden, NotFound
from games.history.player_stats import total_player_stats
from overview.players import merge, privacy
from tests.games.scenes import host_casual_table, play_game
from tests.support.cast import matches_of
from tournaments.clubs import invitations
from tournaments.competitions.entries import teams
from tournaments.models import Honour, Player, Team
from tournaments.names import find_near_duplicates
from tournaments.people import details
from tournaments.people.results_history import ResultsHistory


def live_game(cast, user):
    """Play a casual game against a bot to its end."""
    table = host_casual_table(user, ["easy"], rules=engine.preset("all-fours", target=2), club=cast.club)
    play_game(cast, table)
    cast.tasks.run()


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Ann Lee", "Anne Lee", True),
        ("Zoë Müller", "Zoe Muller", True),
        ("Ann Lee", "Lee, Ann", True),
        ("Ann Lee", "A. Lee", True),
        ("Cecil Baptiste", "Cecil Bapitste", True),
        ("Ann Lee", "Alice Lee", False),
        ("Player 11", "Player 12", False),
        ("Bo", "Jo", False),
    ],
)
def test_near_duplicates(one, other, alike):
    assert list(find_near_duplicates([one, other])) == list(find_near_duplicates([other, one])) == [(1, 0)] * alike


def test_a_players_results_are_tallied_by_opponent_and_partner(cast):
    a, b, c, d = cast.players("ABCD")
    cast.friendly(a, b, games=[3, 1])
    cast.friendly(c, a, b, games=[2, 1, 1])
    cast.friendly([a, b], [c, d], games=[0, 2])
    cast.friendly([b, d], [c, a], games=[1, 2])
    singles, pairs = ResultsHistory(a, "singles"), ResultsHistory(a, "pairs")
    assert [(t.player, dict(t.outcomes), t.games_for, t.games_against) for t in singles.opponents()] == [
        (b, {"won": 1, "drew": 1}, 4, 2),
        (c, {"lost": 1}, 1, 2),
    ]
    assert [(t.player, round(t.surplus, 2)) for t in pairs.partners()] == [(c, 0.5), (b, -1)]
    page = cast.browser(None).get(f"/players/{a.pk}/?pool=singles&against={b.pk}").text
    assert "30.43 × (3 − 2.000) = +30.4, from 1500.0 to 1530.4" in page


def test_honours_follow_a_correction(cast):
    cup = cast.started(cast.players("ABCDE"))
    cast.favourites_win(cup)

    def honours():
        return sorted(map(str, Honour.objects.all()))

    assert honours() == ["Champion: A", "Joint third: C", "Joint third: D", "Runner-up: B"]
    cast.enter(matches_of(cup)[-1], [0, 1])
    assert honours() == ["Champion: B", "Joint third: C", "Joint third: D", "Runner-up: A"]
    cast.api(cast.owner).ok("DELETE", f"/matches/{matches_of(cup)[-1].pk}/result")
    assert honours() == []


def test_a_merge_hands_over_everything(cast):
    duplicate, (kept, rival) = cast.player_of(cast.member), cast.players(["Kept", "Rival"])
    live_game(cast, cast.member)
    details.change_player(cast.owner, duplicate, email="m@example.org", number="7")
    team = teams.save_team(cast.owner, Team(club=cast.club), "Swan", [kept, duplicate], duplicate)
    cast.friendly(kept, rival, played_at=datetime(2026, 1, 1, tzinfo=UTC))
    cast.favourites_win(cast.started([duplicate, rival]))
    stats = total_player_stats(duplicate)

    cast.api(cast.organiser).ok("POST", f"/players/{kept.pk}/merge", {"duplicate": duplicate.pk})
    kept.refresh_from_db()
    team.refresh_from_db()
    assert (kept.user, kept.email, kept.number, kept.former_names) == (cast.member, "m@example.org", "7", ["Member"])
    assert (team.captain, list(team.squad.all()), cast.ratings()) == (kept, [kept], {"Kept": 1532.49, "Rival": 1467.51})
    assert total_player_stats(kept) == stats
    page = cast.browser(None).get(kept.get_absolute_url()).text
    assert f"Takes High <small>{stats.high} of {stats.hands} hand" in page
    assert "Champion" in page


def test_a_merge_handles_every_relation_to_a_player():
    """A new foreign key to `Player` must be handled in `people/duplicates.py` or `games/history/player_data.py`."""
    relations = Player._meta.get_fields(include_hidden=True)
    assert {
        relation.related_model.__name__ for relation in relations if relation.one_to_many or relation.one_to_one
    } == {
        *("Appearance", "Entrant", "Pick", "Team", "Team_squad", "Rating", "RatingChunk", "Seat", "Outing"),
        *("Single", "ChatLine", "Departure", "Notice_players", "Mention", "FormerMember", "ErasedDetail"),
        *("SquadRequest", "CardPlayer", "PaymentShare", "Contender"),
        # These need no handling: a merge ends the duplicate's private link, and refuses an anonymous player.
        *("Membership_links_seen", "PushSubscription", "AuditEntry"),
    }


def test_an_address_is_seen_only_by_its_owner_and_organisers(cast):
    player = details.change_player(cast.owner, cast.players("A")[0], email="secret@example.org")
    club = ("players/", "members/", "log/", "members.csv", "results.csv", "ratings.csv")
    paths = [
        *(f"/clubs/red-lion/{page}" for page in club),
        *(f"/players/{player.pk}/{page}" for page in ("", "manage/", "data/")),
    ]

    def pages_with_address(user):
        browser = cast.browser(user)
        return [path.strip("/").rsplit("/")[-1] for path in paths if b"secret@" in browser.get(path).content]

    assert pages_with_address(cast.scorer) == []
    assert pages_with_address(cast.organiser) == ["members.csv", "manage", "data"]


def test_two_people_cannot_be_merged(cast):
    a, b, c = cast.players("ABC")
    cast.friendly(a, b)
    cast.draft([a, c])
    accounts = [cast.player_of(cast.member), cast.player_of(cast.scorer)]
    for pair, why in (
        ((a, b), "same table"),
        ((a, c), "both entered Cup"),
        (accounts, "each have an account"),
        ((a, *cast.players("Z", bot="easy")), "bot"),
    ):
        with pytest.raises(Conflict, match=why):
            merge.merge_players(cast.owner, *pair)


def test_a_record_is_claimed_downloaded_and_made_anonymous(cast):
    cast.imported("members", "name,email\nZelda Quill,\nZelda Quill-Smith,")
    cast.imported("members", "name,email\nZelda Quill,zq@example.org")
    cast.imported("results", "date,side a,side b,score\n2024-01-02,Zelda Quill,Zelda Quill-Smith,3-1")
    zelda, other = cast.club.players.all()
    token = invitations.invitation_path(zelda).split("/")[-2]
    invitations.accept_invitation(cast.member, token)
    live_game(cast, cast.member)
    cast.favourites_win(cast.started([zelda, other]))
    zelda.refresh_from_db()

    data = json.loads(cast.browser(cast.member).get(f"/players/{zelda.pk}/data/").content)
    assert (data["player"]["email"], data["account"]["username"]) == ("zq@example.org", "member")
    assert data["results"][0]["sides"][0] == {
        "players": ["Zelda Quill"],
        "games": 3,
        "points": None,
        "hang_jacks": None,
    }
    assert (len(data["rating_changes"]), data["honours"]) == (2, [{"title": "Champion", "competition": "Cup"}])
    assert engine.replay(data["live_games"][0]["record"]).winner is not None
    for action in (privacy.export_player_data, privacy.anonymise):
        with pytest.raises(Forbidden):
            action(cast.scorer, zelda)

    ledger = cast.ledger()
    privacy.anonymise(cast.member, zelda)
    assert cast.ledger() == ledger
    models = [model for app in ("tournaments", "games") for model in apps.get_app_config(app).get_models()]
    stored = str([list(model._base_manager.values()) for model in models])
    assert "Zelda Quill-Smith" in stored
    assert "Zelda" not in stored.replace("Zelda Quill-Smith", "")
    assert "zq@" not in stored
    assert (cast.member.memberships.count(), cast.member.seats.count(), cast.member.players.count()) == (0, 0, 0)
    with pytest.raises(NotFound):
        invitations.read_invitation(invitations.invitation_path(Player.objects.get(pk=zelda.pk)).split("/")[-2])
    again = cast.upload("results", "date,side a,side b,score\n2024-01-02,Zelda Quill,Zelda Quill-Smith,3-1")
    assert again.report["additions"] == []


def test_details_from_a_stale_page_are_refused_and_an_emptied_rating_is_the_usual_one(cast):
    (player,) = cast.players("A", rating=1700)
    browser, path = cast.browser(cast.organiser), f"/players/{player.pk}/manage/"
    form = {"name": "A", "email": "", "number": "", "rating": ""}
    seen = browser.get(path).context["form"].seen
    details.change_player(cast.owner, player, email="a@example.org")
    assert "Someone else changed this to “a@example.org”" in browser.post(path, form | {"seen": seen}).text
    browser.post(path, form | {"email": "a@example.org"})
    assert cast.club.players.values_list("email", "start_rating").get() == ("a@example.org", 1500)
