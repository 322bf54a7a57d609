"""A duplicate from its start to its end."""

import os
import random
import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

import engine
from core.errors import Conflict, Forbidden, Invalid
from games.coach import hints
from games.duplicate import rounds, sets, standings
from games.duplicate.demo import add_sample_duplicates
from games.models import Contender, DealResult, DealSet, Move, Table
from games.play import bot_turns, endings, moves, pacing, snapshots
from games.play.participants import Person
from games.play.table_state import open_tables
from games.tables import casual, links, refereeing, seats
from tests.engine.positions import deck as stacked
from tests.games.duplicate.scenes import PLAY, event_of, matchpoints_by_hand, play, sit_down, start, tomorrow
from tests.games.scenes import close_set, current_state, frame_seen_by, stack_deck
from tests.security.scene import form_of
from tests.support.cast import entry_named
from tournaments.competitions import setup
from tournaments.competitions.draw import drafts, taking_back
from tournaments.competitions.entries import registration, withdrawals
from tournaments.competitions.progress import organiser_changes
from tournaments.leagues.series import save_series, series_standings
from tournaments.models import Competition, Honour, Outage, Result, Series
from tournaments.pairing.ranking.points_race import PointsRace


def close_by_time(cast, deal_set):
    past = timezone.now() - timedelta(seconds=1)
    DealSet.objects.filter(pk=deal_set.pk).update(closes_at=past)
    Competition.objects.filter(pk=deal_set.competition_id).update(closes_at=past)
    cast.tasks.call("games.sweep", ())
    cast.tasks.run(PLAY, times=2)
    deal_set.refresh_from_db()


def run_by_api(cast, entries, per_entry=1, **settings):
    """Run a duplicate of bots to its end through the API, and check its matchpoints and standings."""
    api = cast.api(cast.owner)
    event = api.ok("POST", "/clubs/red-lion/competitions", {"name": "Cup", "format": "duplicate", **settings})
    path = f"/competitions/{event['id']}"
    for at in range(entries):
        bots = cast.players([f"B{at} {each}" for each in range(per_entry)], bot=("easy", "club")[at % 2])
        api.ok("POST", f"{path}/entries", {"players": [bot.pk for bot in bots]})
    api.ok("POST", f"{path}/start")
    assert api.ok("GET", f"{path}/deals")["count"] == 0
    cast.tasks.run(PLAY)
    assert api.ok("GET", path)["state"] == "finished"
    deals, earned, possible = api.ok("GET", f"{path}/deals")["items"], {}, {}
    assert [deal["number"] for deal in deals] == list(range(1, settings["deals"] + 1))
    for deal in deals:
        assert len(deal["results"]) == entries
        for side in (0, 1):
            same = [result for result in deal["results"] if result["side"] == side]
            assert [each["matchpoints"] for each in same] == matchpoints_by_hand([each["score"] for each in same])
            for each in same:
                earned[each["entry"]] = earned.get(each["entry"], 0) + each["matchpoints"]
                possible[each["entry"]] = possible.get(each["entry"], 0) + len(same) - 1
    shares = {entry: earned[entry] / possible[entry] for entry in earned}
    for row in api.ok("GET", f"{path}/standings")["items"]:
        assert row["share"] == shares[row["entry"]]
        assert row["place"] == 1 + sum(share > row["share"] for share in shares.values())
    assert (event["rated"], Result.objects.count(), cast.ratings()) == (False, 0, {})
    return deals


@pytest.mark.parametrize("preset", engine.PRESETS)
def test_every_preset_plays_against_bots(cast, preset):
    run_by_api(cast, 2, preset=preset, deals=1)
    for result in DealResult.objects.all():
        (deck, *_) = result.game.moves.all()
        assert (deck.text, result.game.start["dealer"]) == (result.deal.deck, result.deal.dealer)
        assert result.score == result.game.scores[0] - result.game.scores[1]


@pytest.mark.parametrize(("entries", "per_entry", "preset"), [(5, 1, "all-fours"), (4, 2, "setback")])
def test_entries_meet_each_other_round_by_round(cast, entries, per_entry, preset):
    deals = run_by_api(cast, entries, per_entry, preset=preset, deals=3, against="entries")
    if entries % 2 == 0:
        assert {sum(result["score"] for result in deal["results"]) for deal in deals} == {0}
    assert Table.objects.count() == 3 * ((entries + 1) // 2)


def test_a_deals_page_keeps_each_seat_in_its_column_when_some_are_passed_over(cast, monkeypatch):
    hands = [
        "AH KH QH JH JD X1 X2 TH 9H",
        "8H 7H 6H 5H 4H 3H 2H 2C 3C",
        *(" ".join(rank + suit for rank in "456789TQK") for suit in "CS"),
    ]
    stack_deck(monkeypatch, stacked(hands, dealer=3), dealer=3)
    deal_set = start(cast, [cast.member, cast.scorer], deals=1, preset="pitch-ten")
    table = sit_down(cast, deal_set, cast.member)
    for action in ("bid 10", "trumps H"):
        moves.make_move(table.pk, current_state(table).table.move_number, action, Person(cast.member))
        cast.tasks.run(PLAY)
    play(cast, table)
    page = cast.browser(cast.member).get(f"{deal_set.get_absolute_url()}1/")
    own = page.context["playings"][0]
    assert own.kept == [("South", 9), ("West", 7), ("North", 0), ("East", 0)]
    assert [[step and step.seat for step in trick] for trick in own.tricks] == [["South", "West", None, None]] * 6
    assert all(text in page.text for text in ("names Hearts", 'aria-label="low Joker"', "No trumps"))


def test_the_same_play_meets_the_same_bots_however_busy_the_site_is(cast, monkeypatch):
    monkeypatch.setattr("games.duplicate.tables.BOT_LEVEL", "strong")
    monkeypatch.setattr("engine.bots.strong.CARDS_A_SECOND", 100_000)
    deal_set = start(cast, [cast.member, cast.scorer], deals=1)
    play(cast, first := sit_down(cast, deal_set, cast.member))
    late = timezone.now() + timedelta(minutes=1)
    monkeypatch.setattr(bot_turns.timezone, "now", lambda: late)
    play(cast, second := sit_down(cast, deal_set, cast.scorer))
    one, other = (list(Move.objects.filter(game__table=each).values_list("seat", "text")) for each in (first, second))
    assert one == other


def test_a_bots_move_is_the_same_in_every_process_and_depends_only_on_its_view_and_the_secret():
    code = """
import hmac, random, engine, engine.bots
game = engine.new_game(engine.preset("trinidad", hands=1)).deal(random.Random(4).sample(engine.PACK, 52))
while game.to_act is not None:
    view = game.view(game.to_act)
    seed = int.from_bytes(hmac.digest(b"secret", repr(view).encode(), "sha256"))
    print(action := engine.bots.create("strong", seed=seed, seconds=0.004, clock=lambda: 0.0).choose(view))
    game = game.apply(action)
"""
    env = os.environ | {"PYTHONHASHSEED": "7"}
    elsewhere = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True)
    game, here = engine.new_game(engine.preset("trinidad", hands=1)).deal(random.Random(4).sample(engine.PACK, 52)), []
    while game.to_act is not None:
        here.append(bot_turns.repeatable_action(game.view(game.to_act), "strong", "secret", 0.004))
        game = game.apply(here[-1])
    assert here == elsewhere.stdout.splitlines()

    deck, rules = list(engine.PACK), engine.preset("pitch", hands=1)
    swapped = [*deck[:2], deck[-1], *deck[3:-1], deck[2]]  # Only the other seat's cards differ.
    bid = (engine.new_game(rules).deal(each).apply("bid 2").apply("pass") for each in (deck, swapped))
    views = [game.apply("play 2C").view(0) for game in bid]
    moves_by_secret = [
        {bot_turns.repeatable_action(view, "easy", str(secret)) for view in views} for secret in range(9)
    ]
    assert {len(each) for each in moves_by_secret} == {1}
    assert len(set.union(*moves_by_secret)) > 1


def test_an_ordinary_move_makes_no_query(cast, django_assert_num_queries):
    table = sit_down(cast, start(cast, [cast.member, cast.scorer]), cast.member)
    state = snapshots.unpack(snapshots.pack(current_state(table)))
    with django_assert_num_queries(0):
        assert moves.prepare_move(state, state.table.move_number, "stand", Person(cast.member))


def test_leaving_and_coming_back_gives_the_same_table_and_no_way_out_of_a_deal(cast):
    deal_set, person = start(cast, [cast.owner, cast.scorer]), Person(cast.owner)
    assert [link.url for link in links.user_links(cast.owner)] == [deal_set.get_absolute_url()]
    table = sit_down(cast, deal_set, cast.owner)
    assert [link.url for link in links.user_links(cast.owner)] == [table.get_absolute_url()]
    assert frame_seen_by(cast.owner, table)["you"]["may"] == ["chat"]
    for way_out in (
        lambda: seats.leave(table.pk, person),
        lambda: seats.sit(table.pk, person, 1),
        lambda: endings.resign(table.pk, person, 1),
        lambda: hints.request_hint(table.pk, person, current_state(table).table.move_number),
        lambda: refereeing.award_game(cast.owner, table, 1, 0),
        lambda: refereeing.close_table(cast.owner, table),
    ):
        with pytest.raises((Conflict, Forbidden)):
            way_out()
    Table.objects.update(changed_at=timezone.now() - timedelta(days=5))
    cast.tasks.call("games.sweep", ())
    assert sit_down(cast, deal_set, cast.owner) == table
    play(cast, table)
    assert sit_down(cast, deal_set, cast.owner) == table
    with pytest.raises(Conflict):
        casual.open_rematch(table.pk, person)
    assert (Table.objects.count(), DealResult.objects.exclude(score=None).count()) == (1, 2)


def test_a_pair_is_dealt_nothing_until_both_are_there_and_ready(cast):
    deal_set = start(cast, [[cast.member, cast.scorer]], preset="trinidad", closes_at=tomorrow())
    table = sit_down(cast, deal_set, cast.member)
    assert current_state(table).table.move_number == 0
    assert sit_down(cast, deal_set, cast.scorer) == table
    assert [seat.user for seat in current_state(table).seats] == [cast.member, None, cast.scorer, None]
    assert "chat" not in frame_seen_by(cast.member, table)["you"]["may"]
    play(cast, table, deals=1)
    assert pacing.next_step_delay(current_state(table)) is None


def test_at_the_closing_time_whatever_was_not_finished_counts_as_beaten(cast):
    deal_set = start(cast, [cast.member, cast.scorer, cast.owner], closes_at=tomorrow())
    play(cast, sit_down(cast, deal_set, cast.member))
    play(cast, slow := sit_down(cast, deal_set, cast.scorer), deals=1)
    close_by_time(cast, deal_set)
    rows = [(row.place, str(row.contender), row.matchpoints, row.possible) for row in standings.rank_set(deal_set)]
    assert rows == [(1, "Member", 3.5, 4), (2, "Scorer", 1.5, 4), (3, "Owner", 0, 4)]
    assert (deal_set.state, current_state(slow).table.state) == ("closed", "closed")
    assert list(map(str, Honour.objects.all())) == ["Champion: Member", "Runner-up: Scorer"]
    with pytest.raises(Conflict, match="has closed"):
        sit_down(cast, deal_set, cast.owner)
    csv = cast.browser(cast.owner).get(f"/competitions/{deal_set.competition_id}/standings.csv")
    assert "1,Member,2,3.5,4,87.5" in csv.getvalue().decode()


def test_a_deal_that_ends_after_an_early_end_is_not_scored(cast):
    deal_set = start(cast, [cast.member, cast.scorer], deals=1)
    table = sit_down(cast, deal_set, cast.member)
    organiser_changes.end_stage(cast.owner, event_of(deal_set))
    cast.tasks.lose()
    play(cast, table)
    assert current_state(table).table.ending == "played"
    assert not DealResult.objects.exclude(score=None).exists()


def test_the_closing_time_can_be_put_back_but_never_after_it_has_passed(cast):
    deal_set = start(cast, [cast.member], closes_at=tomorrow())
    event, later = event_of(deal_set), tomorrow() + timedelta(days=1)
    setup.amend_competition(cast.owner, event, None, {}, closes_at=later)
    assert DealSet.objects.get().closes_at == later
    with pytest.raises(Invalid, match="still to come"):
        setup.amend_competition(cast.owner, event, None, {}, closes_at=timezone.now())
    close_by_time(cast, deal_set)
    for reopen in (
        lambda: setup.amend_competition(cast.owner, event, None, {}, closes_at=later),
        lambda: setup.amend_competition(cast.owner, event, None, {}, closes_at=None),
        lambda: organiser_changes.reopen_stage(cast.owner, event),
        lambda: registration.enter(cast.owner, event, [cast.player_of(cast.owner)]),
    ):
        with pytest.raises(Conflict):
            reopen()
    setup.amend_competition(cast.owner, event, "Old Cup", {})
    assert (DealSet.objects.get().state, event_of(deal_set).state) == ("closed", "finished")


def test_an_outage_at_the_closing_time_puts_it_back(cast):
    deal_set, now = start(cast, [cast.member], closes_at=tomorrow()), timezone.now()
    Outage.objects.create(began_at=now - timedelta(minutes=20), ended_at=now - timedelta(minutes=2))
    close_by_time(cast, deal_set)
    assert deal_set.can_be_played
    assert deal_set.closes_at == event_of(deal_set).closes_at < now + timedelta(minutes=30)


def test_a_member_enters_late_against_bots_but_nobody_does_when_entries_meet(cast):
    deal_set = start(cast, [], entry_kind="player", closes_at=tomorrow())
    registration.enter(cast.member, event_of(deal_set), [cast.player_of(cast.member)])
    assert current_state(sit_down(cast, deal_set, cast.member)).to_act
    live = start(cast, cast.players("ABC"), against="entries")
    with pytest.raises(Conflict, match="too late"):
        registration.enter(cast.owner, event_of(live), cast.players("D"))


def test_taking_the_start_back_gives_new_deals_and_is_refused_once_cards_are_dealt(cast):
    players = cast.players("ABCD")
    deal_set = start(cast, players, against="entries")
    event, decks = event_of(deal_set), set(deal_set.deals.values_list("deck", flat=True))
    taking_back.take_back_draw(cast.owner, event)
    assert not open_tables().exists()
    assert {len(table.set_deals) for table in Table.objects.all()} == {0}
    drafts.publish_draw(cast.owner, event)
    cast.tasks.run(PLAY)
    deal_set = DealSet.objects.get()
    assert decks.isdisjoint(deal_set.deals.values_list("deck", flat=True))
    sit_down(cast, deal_set, *players)
    with pytest.raises(Conflict, match="have been dealt"):
        taking_back.take_back_draw(cast.owner, event)


def test_a_round_goes_on_without_someone_who_is_missing_or_withdraws(cast):
    *present, absent = players = cast.players("ABCD")
    deal_set = start(cast, players, deals=2, against="entries")
    event = event_of(deal_set)
    sit_down(cast, deal_set, *present)
    assert sorted(table.awaited for table in rounds.tables_in_play(deal_set)) == [[], ["D"]]
    with pytest.raises(Forbidden):
        rounds.play_without(cast.scorer, entry_named(event, "D"), 1)
    rounds.play_without(cast.owner, entry_named(event, "D"), 1)
    for table in list(open_tables()):
        play(cast, table)
    with pytest.raises(Conflict, match="in that round"):
        rounds.play_without(cast.owner, entry_named(event, "D"), 1)
    sit_down(cast, deal_set, *present[:2], absent)
    withdrawals.withdraw(cast.owner, entry_named(event, "C"))
    cast.tasks.run(["duplicate.advance"])
    for table in list(open_tables()):
        play(cast, table)
    rows = {str(row.contender): row for row in standings.rank_set(DealSet.objects.get())}
    assert {name: row.played for name, row in rows.items()} == {"A": 2, "B": 2, "C": 1, "D": 1}
    assert (rows["C"].place, rows["D"].by_deal[1].matchpoints, event_of(deal_set).state) == (None, 0, "finished")


def test_ending_early_leaves_out_the_rounds_that_never_began(cast):
    deal_set = start(cast, cast.players("ABCD"), deals=6, against="entries")
    cast.api(cast.owner).ok("POST", f"/competitions/{deal_set.competition_id}/finish")
    cast.tasks.run(PLAY)
    assert (deal_set.deals.count(), open_tables().count(), event_of(deal_set).champion) == (2, 0, None)


def test_a_set_needs_no_competition_and_a_guest_plays_it_unranked(cast):
    deal_set, guest = sets.create_set("Today", "trinidad", engine.preset("trinidad"), 1), Person(guest="g")
    for who in (cast.outsider, guest):
        play(cast, table := sit_down(cast, deal_set, who))
    assert [(row.place, row.share) for row in standings.rank_set(deal_set)] == [(1, None), (None, 0.5)]
    assert sit_down(cast, deal_set, Person(cast.member, "g")) == table
    with pytest.raises(Forbidden):
        sit_down(cast, deal_set, cast.member)
    sets.add_against_bots(deal_set, [bot := Contender(deal_set=deal_set, bot="easy")])
    bot.results.update(score=9)
    close_set(deal_set)
    page = cast.browser(cast.outsider).get(f"{deal_set.get_absolute_url()}1/").content.decode()
    assert "With the same cards: Easy bot&nbsp;+9." in strip_tags(page)
    assert cast.browser(cast.outsider).get(f"{table.get_absolute_url()}games/1/").status_code == 403


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"deals": 49}, "deals"),
        ({"against": "me"}, "against"),
        ({"format": "swiss", "deals": 4}, "deals"),
        ({"format": "swiss", "closes_at": "2099-01-01T20:00"}, "closes_at"),
        ({"against": "entries", "closes_at": "2099-01-01T20:00"}, "closes_at"),
        ({"best_of": 3}, "best_of"),
        ({"rounds": 3}, "rounds"),
        ({"rank_by": ["wins"]}, "rank_by"),
        ({"entry_kind": "team"}, "entry_kind"),
        ({"preset": "other", "game_name": "Whist"}, "real cards"),
    ],
)
def test_a_senseless_setting_is_refused_by_name(cast, body, field):
    body = {"name": "Cup", "format": "duplicate", "preset": "all-fours"} | body
    response = cast.api(cast.owner)("POST", "/clubs/red-lion/competitions", body)
    assert (response.status_code, field in response.json()["detail"]) == (422, True)


def test_the_demo_has_a_finished_duplicate_and_an_open_one(cast):
    cast.players("ABCD")
    for _ in range(2):
        add_sample_duplicates(cast.club)
    finished, is_open = DealSet.objects.all()
    assert (event_of(finished).state, is_open.can_be_played) == ("finished", True)
    assert [(row.played, row.possible) for row in standings.rank_set(finished)] == [(3, 3)] * 4
    event, browser = event_of(finished), cast.browser(cast.owner)
    pages = ("", "?view=entries", "settings/", "prizes/", "rules/", "poster/", "standings.xlsx", "matches.csv")
    assert {browser.get(event.get_absolute_url() + page).status_code for page in pages} == {200}
    assert browser.get(f"{finished.get_absolute_url()}3/?side=1").content.count(b'class="panel playing') == 2
    series = save_series(cast.owner, Series(club=cast.club), "Winter", PointsRace(attendance=1), [event.pk])
    assert len(series_standings(series)) == 4


def test_the_settings_page_changes_a_duplicate_before_and_after_it_starts(cast):
    event, browser = cast.draft(cast.players("AB"), format="duplicate"), cast.browser(cast.owner)
    address = f"{event.get_absolute_url()}settings/"
    typed = form_of(browser.get(address)) | {"against": "bots", "entry_kind": "player", "deals": 3, "cap": ""}
    typed |= {"starts_at": "", "closes_at": "2001-01-01T20:00"}
    assert "still to come" in browser.post(address, typed).content.decode()
    assert browser.post(address, typed | {"closes_at": "2099-01-01T20:00"}).status_code == 302
    browser.post(f"{event.get_absolute_url()}draw/")
    assert browser.post(address, {"name": "Cup", "closes_at": "2099-02-01T20:00"}).status_code == 302
    deal_set = DealSet.objects.get()
    assert (deal_set.deals.count(), deal_set.closes_at.month) == (3, 2)
