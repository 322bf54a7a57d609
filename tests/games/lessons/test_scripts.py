"""Plays each lesson through the engine, and checks what it says against the cards."""

import random
import re

import pytest

import engine
from engine.cards import PIPS, SUIT_NAMES, label
from engine.phases.tricks import best_play
from engine.scoring import pips_won
from games.lessons import guide
from games.lessons.catalogue import LESSONS
from games.lessons.scripts import LEARNER
from games.models import Seat
from tests.support.card_leaks import cards_in, hidden_from

each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)

SEATS = {"You": LEARNER} | {str(Seat(number=number, bot="easy")).split()[0]: number for number in (1, 2, 3)}
SUITS = {name: suit for suit, name in SUIT_NAMES.items()}
NUMBERS = {"no": 0, "two": 2, "three": 3, "four": 4}
AWARDS = {"High": "high", "Low": "low", "Jack": "jack", "Game": "game", "the gift": "gift", "the kick": "kick"}
WHO, CARD, SUIT = f"({'|'.join(SEATS)})", r"((?:10|[2-9JQKA])[♣♦♥♠])", f"({'|'.join(SUITS)})"
#: This is as much as fits in the guide's box on a narrow phone.
LONGEST_TIP = 160


class Moment:
    """The hand when a tip is shown, the actions that the tip suggests, and the same hand at its end."""

    def __init__(self, game, actions, end):
        self.now, self.end, self.rules = game.hand, end.hand, game.rules
        self.held, self.card = game.hand.held[LEARNER], actions[0][-2:] if actions else None
        self.led = self.now.trick[0].card[1] if self.now.trick else None

    def best(self):
        return best_play(self.now.trick, self.rules.ranking(self.now.trumps))

    def our_awards(self):
        return {award.kind: award for award in self.end.awards if award.side == 0}

    def won(self, card):
        return any(trick.winner == LEARNER and card in shown(trick.plays) for trick in self.now.tricks)


def shown(plays):
    return [label(play.card) for play in plays]


def scored(moment, words):
    ours = moment.our_awards()
    kinds = set(ours) | ({"jack"} if "hang-jack" in ours else set())
    named = {kind for name, kind in (AWARDS | {"the hang jack": "hang-jack"}).items() if name in words}
    return named and named <= kinds


#: Each kind of statement that the lessons make, with a test of whether it is true at a moment.
CLAIMS = {
    rf"{WHO} turned up(?:, or “kicked”,)? the {CARD}": lambda m, who, card: (
        (m.now.dealer, label(m.now.turned[0])) == (SEATS[who.capitalize()], card)
    ),
    rf"{SUIT} are trumps": lambda m, suit: m.now.trumps == SUITS[suit],
    rf"{SUIT} as trumps": lambda m, suit: m.end.trumps == SUITS[suit],
    rf"you (?:have|hold) ({'|'.join(NUMBERS)}) {SUIT}": lambda m, count, suit: (
        sum(card[1] == SUITS[suit] for card in m.held) == NUMBERS[count]
    ),
    rf"your {CARD}": lambda m, card: card in map(label, m.held),
    rf"{WHO} has led the {CARD}": lambda m, who, card: (
        (m.now.trick[0].seat, label(m.now.trick[0].card)) == (SEATS[who], card)
    ),
    rf"{WHO} is winning": lambda m, who: m.best().seat == SEATS[who],
    rf"is winning with the {CARD}": lambda m, card: label(m.best().card) == card,
    rf"{WHO} won that trick": lambda m, who: m.now.tricks[-1].winner == SEATS[who],
    rf"captured the {CARD}": Moment.won,
    rf"lead the {CARD}": lambda m, card: not m.now.trick and label(m.card) == card,
    r"wins the trick": lambda m: m.end.tricks[len(m.now.tricks)].winner == LEARNER,
    r"follow suit(?! or)": lambda m: m.card[1] == m.led,
    r"trump it": lambda m: m.card[1] == m.now.trumps != m.led and m.best().card[1] != m.now.trumps,
    r"when you hold the suit led": lambda m: m.card[1] != m.led and any(card[1] == m.led for card in m.held),
    r"(?<!lead, so )you may play any card": lambda m: all(card[1] != m.led for card in m.held),
    r"you play last": lambda m: len(m.now.trick) == m.rules.players - 1,
    r"your last card": lambda m: len(m.held) == 1,
    r"the top trump": lambda m: m.card == f"A{m.now.trumps}",
    r"No Jack yet": lambda m: all(f"J{m.now.trumps}" != card for trick in m.now.tricks for _, card in trick.plays),
    r"Jack is safely home": lambda m: m.won(label(f"J{m.now.trumps}")),
    rf"{WHO} (passed|begs|bid \d|gave|dealt more)": lambda m, who, did: (
        m.now.calls[-1]
        == (SEATS[who], {"passed": "pass", "begs": "beg", "gave": "give", "dealt more": "run"}.get(did, did))
    ),
    rf"{WHO} is your partner": lambda m, who: SEATS[who] in m.rules.seats_of(0),
    r"kicked Jack scores (\d)": lambda m, points: m.our_awards()["kick"].points == int(points),
    r"(\d) for an Ace, (\d) for a Six and (\d) for a Jack": lambda m, *points: (
        [m.rules.kick_value(card) for card in ("AS", "6S", "JS")] == list(map(int, points))
    ),
    r"Ten (\d+), Ace (\d), King (\d), Queen (\d), Jack (\d)": lambda m, *pips: (
        [PIPS[f"{rank}S"] for rank in "TAKQJ"] == list(map(int, pips))
    ),
    r"a hang jack, for (\d)": lambda m, points: m.rules.hang_jack == int(points),
    r"(?:You|Your side) scored ([^.]*)": scored,
    rf"(High|Low|Jack) with the {CARD}": lambda m, name, card: label(m.our_awards()[AWARDS[name]].card) == card,
    rf"{CARD} is (High|Low)": lambda m, card, name: label(m.our_awards()[AWARDS[name]].card) == card,
    r"scores Low for you": lambda m: m.our_awards()["low"].card == m.card,
    r"by (\d+) to (\d+)": lambda m, *pips: pips_won(m.rules, m.end.tricks) == tuple(map(int, pips)),
    r"made your bid": lambda m: m.end.bid.seat == LEARNER and "set" not in m.our_awards(),
    r"Kit was set back (\d)": lambda m, points: any(
        (award.kind, award.side, award.points) == ("set", 1, -int(points)) for award in m.end.awards
    ),
}


def follow_the_tips(lesson):
    """Return each thing that a lesson says to a learner who does as it suggests, with its moment, and the game."""
    game, said = engine.new_game(lesson.rules, lesson.first_dealer), []
    for index, hand in enumerate(lesson.hands):
        game, tips = game.deal(hand.deck(lesson.dealer(index))), []
        assert [sorted(cards) for cards in game.hand.held] == [sorted(cards.split()) for cards in hand.held]
        while game.to_act is not None:
            advice = guide.describe(lesson.preset, game)
            assert bool(advice["actions"]) == (game.to_act == LEARNER)
            if advice["actions"]:
                tips.append((advice["tip"], game, advice["actions"]))
            for action in reversed(advice["actions"] or [guide.scripted_action(lesson.preset, game)]):
                game = game.apply(action)
        assert len(game.hand.actions) == len(hand.script)
        assert guide.describe(lesson.preset, game)["tip"] == f"{hand.rule} {hand.result}"
        tips.append((f"{hand.rule} {hand.result}", game, []))
        said += [(tip, Moment(then, actions, game), actions) for tip, then, actions in tips]
    return said, game


def false_claims(tip, moment):
    return [
        found[0]
        for pattern, is_true in CLAIMS.items()
        for found in re.finditer(pattern, tip, re.IGNORECASE)
        if not is_true(moment, *found.groups())
    ]


@each_lesson
def test_every_tip_is_true_of_the_cards_and_names_its_move(lesson):
    said, game = follow_the_tips(lesson)
    assert (game.is_over, game.winner) == (True, 0)
    assert [(tip, false) for tip, moment, _ in said if (false := false_claims(tip, moment))] == []
    for tip, moment, actions in said:
        assert not cards_in(tip) & hidden_from(LEARNER, moment.now), tip
        assert not actions or len(tip) <= LONGEST_TIP, tip
        for action in actions:
            assert action[-2:] in cards_in(tip) or action in tip.lower(), tip


def test_each_kind_of_claim_is_made_and_a_false_one_is_noticed():
    said = [each for lesson in LESSONS.values() for each in follow_the_tips(lesson)[0]]
    assert [claim for claim in CLAIMS if not any(re.search(claim, tip, re.IGNORECASE) for tip, *_ in said)] == []
    assert false_claims("Kit turned up the 9♥. You have no Hearts.", said[0][1]) == ["You have no Hearts"]


@each_lesson
def test_a_learner_who_plays_anything_gets_every_hand_and_a_tip_at_every_turn(lesson):
    chance, calls = random.Random(1), set()
    for _ in range(25):
        game = engine.new_game(lesson.rules, lesson.first_dealer)
        for index, hand in enumerate(lesson.hands):
            assert game.dealer == lesson.dealer(index)
            game = game.deal(hand.deck(game.dealer))
            while game.to_act is not None:
                advice, action = guide.describe(lesson.preset, game), chance.choice(game.legal_actions())
                assert not cards_in(str(advice)) & hidden_from(LEARNER, game.hand)
                if game.to_act == LEARNER:
                    assert advice["actions"]
                    assert set(advice["actions"]) <= set(game.legal_actions())
                    assert advice["on_script"] or not false_claims(advice["tip"], Moment(game, advice["actions"], game))
                    calls.add(action)
                else:
                    action = guide.scripted_action(lesson.preset, game) or action
                game = game.apply(action)
            followed = sorted(game.hand.actions) == sorted(action for action, _ in hand.script)
            assert followed or guide.describe(lesson.preset, game)["tip"] == hand.rule
        assert game.is_over
    assert calls >= ({"pass", "bid 4"} if lesson.preset == "pitch" else {"stand", "beg"})
