"""Tests of the site's counts of Jacks, and of the odds that they are set against."""

import random
import statistics

import pytest

import engine
from games import tasks
from games.fairness import jack_counts
from games.models import JackCount, Table
from games.play import endings, moves
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import host_casual_table, stack_deck


def counts():
    return {count.measure: (count.hands, count.seen) for count in JackCount.objects.all()}


@pytest.mark.parametrize("preset", ["all-fours", "trinidad", "phat", "pitch-ten"])
def test_the_counts_agree_with_the_engines_deal_and_the_odds_with_many_shuffles(preset):
    rules, chance, seen, odds = engine.preset(preset), random.Random(1), {}, {}
    for number in range(4000):
        deck = chance.sample(rules.pack, len(rules.pack))
        observed = {each.measure: each for each in jack_counts.observe(rules, deck)}
        for measure, each in observed.items():
            seen.setdefault(measure, []).append(each.seen)
            odds[measure] = each
        if number < 100:
            hand = engine.new_game(rules, number % rules.players).deal(deck).hand
            jacks = [[card for card in cards if card[0] == "J"] for cards in hand.held]
            truth = {"dealt": sum(map(len, jacks)), "dealer": len(jacks[hand.dealer])}
            if not hand.stock:
                del truth["dealt"]
            for kicked in hand.turned:
                truth |= {"kicked": kicked[0] == "J", "trump": any(f"J{kicked[1]}" in cards for cards in jacks)}
            assert {measure: each.seen for measure, each in observed.items()} == truth
    for measure, values in seen.items():
        assert statistics.fmean(values) == pytest.approx(
            odds[measure].expected, abs=0.06 * odds[measure].variance ** 0.5
        )
        assert statistics.pvariance(values) == pytest.approx(odds[measure].variance, rel=0.15)


def test_a_game_is_counted_once_when_it_has_ended_or_been_left_unless_its_deals_were_set(cast, monkeypatch):
    others = [card for card in engine.PACK if card[0] != "J"]
    deck = ["JS", "JH", *others[:10], "JD", *others[10:], "JC"]
    stack_deck(monkeypatch, deck, dealer=1)
    resigned, left, arranged = (host_casual_table(cast.owner, ["easy"]) for _ in range(3))
    Table.objects.filter(pk=arranged.pk).update(set_deals=[{"deck": " ".join(deck), "dealer": 1}])
    moves.deal({table.pk: 0 for table in (resigned, left, arranged)})
    tasks.sweep()
    assert counts() == {}
    assert "No shuffled game has ended" in cast.browser(None).get("/shuffle/").text

    for table in (resigned, arranged):
        endings.resign(table.pk, Person(cast.owner), 1)
    tasks.sweep()
    seats.leave(left.pk, Person(cast.owner))
    for _ in range(2):
        tasks.sweep()
        assert counts() == {"dealt": (2, 4), "dealer": (2, 2), "kicked": (2, 2), "trump": (2, 0)}
    assert cast.browser(None).get("/shuffle/").text.count("Too few to judge") == 4


def test_games_that_another_sweep_has_just_counted_are_not_counted_again(cast, two_people, monkeypatch):
    endings.resign(two_people[0].pk, Person(cast.owner), 1)
    observe = jack_counts.observe

    def let_another_sweep_in(*deal):
        monkeypatch.setattr(jack_counts, "observe", observe)
        jack_counts.count_ended_games()
        return observe(*deal)

    monkeypatch.setattr(jack_counts, "observe", let_another_sweep_in)
    jack_counts.count_ended_games()
    assert counts()["dealt"][0] == 1


@pytest.mark.parametrize(("seen", "verdict"), [(1078, "Within the range"), (1079, "Outside the range")])
def test_the_page_gives_the_range_and_says_when_a_count_is_outside_it(cast, django_assert_num_queries, seen, verdict):
    JackCount.objects.create(measure="kicked", hands=13_000, seen=seen, expected=1000, variance=12_000 / 13)
    with django_assert_num_queries(1):
        jack_counts.compare_with_odds()
    page = cast.browser(None).get("/shuffle/").text
    assert "922 to 1,078" in page
    assert verdict in page
