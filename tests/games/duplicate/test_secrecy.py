"""Nothing gives a deal to anyone who may still play it."""

import io
import json
import re
from zipfile import ZipFile

import pytest
from django.core.cache import cache
from django.utils import timezone

from core.errors import Conflict, Forbidden
from games.duplicate import rounds, secrecy
from games.models import DealResult, DealSet, Game, Move, Outing, Table
from games.play.participants import Person
from games.tables import flags
from overview.deletion.archive import write_archive
from overview.players.merge import merge_players
from overview.players.privacy import export_player_data
from tests.games.duplicate.scenes import PLAY, event_of, play, sit_down, start, tomorrow
from tests.games.scenes import current_state, frame_seen_by
from tests.security.routes import declared_routes
from tests.security.sockets import open_in_process
from tests.support.card_leaks import cards_in, hidden_from
from tests.support.cast import entry_named
from tournaments.clubs import private_links
from tournaments.competitions.entries import registration, replacement, withdrawals
from tournaments.competitions.progress import organiser_changes
from tournaments.models import Club, Membership, Player


def game_addresses(table, number):
    game = f"{table.get_absolute_url()}games/{number}"
    return [f"{game}/", f"{game}.json", f"{game}/hands/1.json", f"{game}/review/"]


def statuses(client, addresses):
    return {client.get(address).status_code for address in addresses}


def numbers_seen_by(cast, user, deal_set):
    return [
        deal["number"] for deal in cast.api(user).ok("GET", f"/competitions/{deal_set.competition_id}/deals")["items"]
    ]


@pytest.fixture
def played(cast):
    """Return an open set and the member's table. The member has played both deals, and the scorer only the first."""
    deal_set = start(cast, [cast.member, cast.scorer, cast.organiser], closes_at=tomorrow())
    play(cast, table := sit_down(cast, deal_set, cast.member))
    play(cast, sit_down(cast, deal_set, cast.scorer), deals=1, level="easy")
    return deal_set, table


@pytest.mark.slow
def test_whatever_an_organiser_can_fetch_is_the_same_whatever_the_cards_and_scores(cast, played, time_machine):
    """Fetch every route that the duplicate could fill, then change every secret, and fetch them all again."""
    (deal_set, table), player, user = played, cast.player_of(cast.member), cast.owner
    flags.raise_flag(cast.member, table, "I held the JH")
    cast.tasks.sweep()
    event, entry = event_of(deal_set), player.entries.get()
    blanks = {"slug": "red-lion", "code": table.code, "deal_set": deal_set.code, "number": 1, "hand": 1}
    blanks |= {"competition_id": event.pk, "player_id": player.pk, "entry_id": entry.pk}
    ids = {"competitions": event.pk, "players": player.pk, "entries": entry.pk}
    addresses = [f"{event.get_absolute_url()}?view=entries", deal_set.get_absolute_url()]
    for route in declared_routes():
        known = blanks | next(({"id": pk} for noun, pk in ids.items() if f"{noun}/{{id}}" in route.path), {})
        if "GET" in route.methods and set(re.findall(r"\{(\w+)}", route.path)) <= known.keys():
            addresses.append(route.path.format(**known))
    addresses = [
        each for each in addresses if each.count("/") > 1 and not re.search("^/(account|rules|host)|docs|openapi", each)
    ]
    assert len(addresses) > 70
    browser, api = cast.browser(user), cast.api(user).client

    def fetch_everything():
        texts = {"player": json.dumps(export_player_data(user, player), default=str)}
        with ZipFile(io.BytesIO(write_archive(user, cast.club))) as archive:
            texts |= {name: archive.read(name).decode() for name in archive.namelist()}
        for address in addresses:
            response = (api if address.startswith("/api/") else browser).get(address)
            assert response.status_code < 500, address
            if re.match("text/|application/json", response.get("Content-Type", "")):
                texts[address] = re.sub(
                    r'name="(csrfmiddlewaretoken|form_key)" value="[^"]*"', "", response.getvalue().decode()
                )
        return texts

    time_machine.move_to(timezone.now(), tick=False)  # A page counts down the minutes to the next day's deals.
    fetch_everything()  # Some pages record that they were opened.
    before, again = fetch_everything(), fetch_everything()
    for name, text in before.items():
        assert deal_set.bot_seed not in text
        assert not any(
            deal.deck[:14] in text or json.dumps(deal.deck.split())[:24] in text for deal in deal_set.deals.all()
        )
        assert "I held" not in text, name
    for at, result in enumerate(DealResult.objects.exclude(score=None)):
        DealResult.objects.filter(pk=result.pk).update(score=20 * (-1) ** at - result.score)
    Game.objects.update(scores=[17, 19], winner=None)
    Table.objects.update(games_won=[7, 9], winner=None)
    Outing.objects.update(high=5, low=5, jack=5, begs=5, hands=7)
    Move.objects.exclude(seat=None).update(text="play 2C")
    cache.clear()
    after = fetch_everything()
    steady = [name for name in before if before[name] == again[name]]
    assert len(steady) > len(before) - 5
    assert [name for name in steady if after[name] != before[name]] == []


def test_a_deal_is_open_to_those_who_have_finished_it_and_to_everyone_after_the_close(cast, played):
    deal_set, table = played
    first, second = ([f"{deal_set.get_absolute_url()}{number}/", *game_addresses(table, number)] for number in (1, 2))
    at_table = [table.get_absolute_url() + page for page in ("", "referee/")]
    assert statuses(cast.browser(cast.member), first + second) == {200}
    assert statuses(cast.browser(cast.scorer), first) == {200}
    assert statuses(cast.browser(cast.scorer), second + at_table) == {403}
    for user in (cast.organiser, cast.owner):
        assert statuses(cast.browser(user), first + second + at_table) == {403}
        assert cast.browser(user).post(second[-1]).status_code == 403
    users = (cast.member, cast.scorer, cast.organiser, cast.owner)
    assert [numbers_seen_by(cast, user, deal_set) for user in users] == [[1, 2], [1], [], []]
    path = f"/competitions/{deal_set.competition_id}/standings"
    assert {(row["place"], row["share"]) for row in cast.api(cast.owner).ok("GET", path)["items"]} == {(1, None)}
    assert sum(row["matchpoints"] for row in cast.api(cast.scorer).ok("GET", path)["items"]) == 1
    assert export_player_data(cast.owner, cast.player_of(cast.member))["live_games"] == []

    organiser_changes.end_stage(cast.owner, event_of(deal_set))
    cast.tasks.run([*PLAY, "duplicate.coach"])
    assert statuses(cast.browser(cast.owner), first + second + at_table) == {200}
    assert len(export_player_data(cast.owner, cast.player_of(cast.member))["live_games"]) == 2
    page = cast.browser(cast.scorer).get(first[0]).content.decode()
    assert re.findall("<h3>(.*?)</h3>", page) == ["You", "The coach", "Member"]
    assert "1 did not play this deal" in page


def test_a_deal_in_play_is_not_open_even_to_its_player(cast):
    deal_set = start(cast, [cast.member, cast.scorer])
    table = sit_down(cast, deal_set, cast.member)
    assert statuses(cast.browser(cast.member), [f"{deal_set.get_absolute_url()}1/", *game_addresses(table, 1)]) == {403}
    frame, state = json.dumps(frame_seen_by(cast.member, table)), current_state(table)
    assert cards_in(frame).isdisjoint(hidden_from(0, state.game.hand))
    assert deal_set.bot_seed not in frame


@pytest.mark.django_db(transaction=True)
def test_only_a_tables_players_can_open_its_socket_and_only_while_they_have_their_seats(cast, table_socket):
    deal_set = start(cast, [cast.member, cast.scorer, cast.organiser], against="entries")
    table = next(each for each in Table.objects.all() if each.seats.filter(bot="").count() == 2)
    one, other = (seat.player.user for seat in table.seats.all())
    for user in {cast.owner, cast.member, cast.scorer, cast.organiser} - {one, other}:
        with open_in_process(f"/ws/tables/{table.code}", cast.browser(user)) as socket:
            assert (socket.frame()["type"], socket.frame()) == ("refused", {"type": "closed", "code": 4403})
    with table_socket(table, one) as socket:
        assert deal_set.witnesses.get().user == one
        rounds.play_without(cast.owner, cast.player_of(one).entries.get(), 1)
        while (frame := socket.frame())["type"] != "closed":
            assert frame.get("move", 0) == 0
    assert cast.browser(one).get(table.get_absolute_url()).status_code == 403


def test_an_account_that_has_seen_the_cards_cannot_play_again_under_another_name(cast, played):
    deal_set, _ = played
    Player.objects.filter(user=cast.member).update(user=None)
    (alias,) = cast.players(["Alias"])
    Player.objects.filter(pk=alias.pk).update(user=cast.member)
    registration.enter(cast.owner, event_of(deal_set), [alias])
    table = sit_down(cast, deal_set, alias)
    for person in (Person(cast.member), Person(cast.member, linked=alias)):
        with pytest.raises(Forbidden):
            secrecy.admit(table, person)


def test_borrowing_a_finished_players_name_or_link_shows_nothing_until_it_binds_the_account(cast):
    ann, bo = cast.players(["Ann", "Bo"])
    deal_set = start(cast, [ann, bo], closes_at=tomorrow())
    play(cast, table := sit_down(cast, deal_set, ann))
    assert secrecy.visible_deals(deal_set, Person(linked=ann)) == {1, 2}
    assert secrecy.visible_deals(deal_set, Person(cast.owner, linked=ann)) == set()
    Player.objects.filter(pk=ann.pk).update(user=cast.owner)
    assert numbers_seen_by(cast, cast.owner, deal_set) == []
    secrecy.admit(table, Person(cast.owner))
    Player.objects.filter(pk=ann.pk).update(user=None)
    Player.objects.filter(pk=bo.pk).update(user=cast.owner)
    with pytest.raises(Forbidden, match="twice"):
        secrecy.admit(sit_down(cast, deal_set, bo), Person(cast.owner))


def test_a_private_link_reaches_its_own_deals_in_a_private_club(cast):
    Club.objects.update(is_public=False)
    ann, bo = cast.players(["Ann", "Bo"])
    deal_set, browser = start(cast, [ann, bo]), cast.browser(None)
    assert browser.get(deal_set.get_absolute_url()).status_code == 404
    assert deal_set.get_absolute_url() in browser.get(private_links.path_for(ann), follow=True).content.decode()
    assert browser.post(deal_set.get_absolute_url(), follow=True).status_code == 200
    play(cast, sit_down(cast, deal_set, ann), deals=1)
    assert [browser.get(f"{deal_set.get_absolute_url()}{number}/").status_code for number in (1, 2)] == [200, 302]


def test_an_entry_can_be_replaced_only_before_it_has_a_table(cast, played):
    event, (newcomer,) = event_of(played[0]), cast.players(["New"])
    with pytest.raises(Conflict, match="may have seen the cards"):
        replacement.replace_entry(cast.owner, entry_named(event, "Scorer"), [newcomer])
    replacement.replace_entry(cast.owner, entry_named(event, "Organiser"), [newcomer])
    assert current_state(sit_down(cast, played[0], newcomer)).names[0] == "New"
    with pytest.raises(Conflict, match="Enter Cup first"):
        sit_down(cast, played[0], cast.organiser)


def test_withdrawing_or_leaving_the_club_gives_no_second_try(cast, played):
    deal_set, _ = played
    event, table = event_of(deal_set), sit_down(cast, deal_set, cast.scorer)
    withdrawals.withdraw(cast.scorer, entry_named(event, "Scorer"))
    with pytest.raises(Conflict):
        registration.enter(cast.scorer, event, [cast.player_of(cast.scorer)])
    withdrawals.reinstate(cast.owner, entry_named(event, "Scorer"))
    Membership.objects.filter(user=cast.scorer).delete()
    cast.tasks.call("games.sweep", ())
    Membership.objects.create(user=cast.scorer, club=cast.club, role="member")
    assert sit_down(cast, deal_set, cast.scorer) == table
    assert (current_state(table).table.game_number, current_state(table).seats[0].user) == (1, cast.scorer)


def test_a_merged_player_keeps_the_deals_that_were_played(cast):
    ann, bo = cast.players(["Ann", "Bo"])
    deal_set = start(cast, [ann, bo])
    play(cast, table := sit_down(cast, deal_set, ann), deals=1)
    with pytest.raises(Conflict, match="both entered"):
        merge_players(cast.owner, ann, bo)
    merge_players(cast.owner, cast.player_of(cast.member), ann)
    assert numbers_seen_by(cast, cast.member, deal_set) == []
    assert sit_down(cast, deal_set, cast.member) == table
    assert numbers_seen_by(cast, cast.member, DealSet.objects.get()) == [1]
