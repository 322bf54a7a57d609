"""Tests an online match between two new users on phones, checking its result without the engine."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.events import create_event
from tests.journeys.people import play_until

TARGET, RANKS, PIPS = 3, "23456789TJQKA", {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}


def winner_of(record):
    """Score a game of Yorkshire for two from the cards that were played, and return the winning seat."""
    scores, dealer = [0, 0], record["dealer"]
    for hand in record["hands"]:
        cards, leader = [action.split()[1] for action in hand["actions"]], 1 - dealer
        trumps, held_by, won_by, pips = cards[0][1], {}, {}, [0, 0]
        for led, other in zip(cards[::2], cards[1::2], strict=True):
            held_by |= {led: leader, other: 1 - leader}
            if RANKS.index(other[0]) > RANKS.index(led[0]) if other[1] == led[1] else other[1] == trumps:
                leader = 1 - leader
            won_by |= {led: leader, other: leader}
            pips[leader] += PIPS.get(led[0], 0) + PIPS.get(other[0], 0)
        in_order = sorted((card for card in cards if card[1] == trumps), key=lambda card: RANKS.index(card[0]))
        game = None if pips[0] == pips[1] else pips.index(max(pips))
        for seat in (held_by[in_order[-1]], held_by[in_order[0]], won_by.get(f"J{trumps}"), game):
            if seat is not None:
                scores[seat] += 1
                if scores[seat] == TARGET:
                    return seat
        dealer = 1 - dealer
    pytest.fail("nobody reached the target")


def rating_after(wins):
    """Return the Elo rating of a new player who has played one other new player, given whether each game was won."""
    rating = 1500
    for played, won in enumerate(wins):
        rating += 700 / (20 + played) * (won - 1 / (1 + 10 ** ((3000 - 2 * rating) / 400)))
    return round(rating)


def publish_a_match(ann, bo):
    ann.sign_up().press("Found a club")
    ann.fill("Name of the club", "Anchor")
    ann.press("Found the club")
    ann.tab("Members")
    bo.sign_up(ann.page.locator(".share input").first.input_value())
    answers = {"Game": "yorkshire", "Points to win a game": TARGET, "Online": True, "Best of": 3}
    create_event(ann, "A knockout", "Challenge", answers)
    for player in (ann, bo):
        ann.page.get_by_label(player.name, exact=True).check()
    for button in ("Enter them", "Make the draw", "Publish"):
        ann.press(button)


@pytest.mark.slow
def test_a_match_waits_for_a_player_who_looked_in_early_and_is_then_played_and_rated(person):
    ann, bo = person("Mrs Singh", phone=True), person("Mr Singh", phone=True)
    publish_a_match(ann, bo)

    ann.press("Play")
    expect(ann.page.get_by_text("Not here yet")).to_be_visible()
    table = ann.page.url
    ann.page.go_back()
    bo.press("Play")
    expect(bo.page.locator("#overlay li", has_text="Mrs Singh")).to_contain_text("Away from the table")
    assert (bo.hand(), bo.sees(".clock"), accessibility_faults(bo.page)) == ([], False, [])

    ann.press("Play")
    for player in (ann, bo):
        expect(player.page.locator("#hand button")).to_have_count(6)

    # Both lose the network in the middle of a hand, and the game is there when they return.
    play_until(lambda: ann.logged("trick-won"), ann, bo)
    for player in (ann, bo):
        player.page.goto("about:blank")
    for player in (bo, ann):
        player.page.goto(table)
    play_until(lambda: ann.sees("#when-closed") and bo.sees("#when-closed"), ann, bo)

    answers = [ann.page.request.get(f"{table}games/{number}.json") for number in (1, 2, 3)]
    records = [answer.json() for answer in answers if answer.ok]
    winners = [record["table"]["players"][winner_of(record)] for record in records]
    champion = winners[-1]
    assert winners.count(champion) == 2
    for player in (ann, bo):
        rating = rating_after([name == player.name for name in winners])
        expect(player.page.locator("#overlay")).to_contain_text(f"The match goes to {champion}.")
        change = f"{rating - 1500:+}".replace("-", "−")
        expect(player.page.locator(".rating-changes .ours")).to_have_text(f"{player.name}1500 → {rating}{change}")
    assert accessibility_faults(ann.page) == []
    ann.press("Back to the event")
    expect(ann.page.locator(".champion")).to_contain_text(champion)
