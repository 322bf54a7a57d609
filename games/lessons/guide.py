"""Works out what a lesson says and what its bots do, from the game alone, so a reload or a restart loses nothing.

The learner may make any legal move. After one that the script did not suggest, the rest of that hand has tips that are
written from the position, and the bots choose for themselves.
"""

from typing import Any

import engine
import engine.bots
from engine.cards import HEIGHT, PIPS, SUIT_NAMES, label
from games.lessons.catalogue import LESSONS
from games.lessons.scripts import LEARNER, SetHand, Step


def hand_index(game: engine.Game) -> int:
    """Return the index in its lesson of the hand that is in play, is being counted, or is about to be the first."""
    return game.history.hands_played + len(game.history.hands)


def scripted_action(preset: str, game: engine.Game) -> str | None:
    """Return the script's next action, or None if the hand has left its script."""
    rest = _rest_of_script(LESSONS[preset].hands[hand_index(game)], game)
    return rest[0][0] if rest else None


def describe(preset: str, game: engine.Game) -> dict[str, Any] | None:
    """Return the `lesson` field of the learner's frame. It names no card that the learner cannot see."""
    if game.hand is None:
        return None
    hand = LESSONS[preset].hands[hand_index(game)]
    rest, view = _rest_of_script(hand, game), game.view(LEARNER)
    tip: str | None = None
    actions: list[str] = []
    if game.to_act is None:
        tip = hand.rule if rest is None else f"{hand.rule} {hand.result}"
    elif rest is None:
        tip, actions = _improvise(view)
    elif step := rest[0][1]:
        tip, actions = step.tip, [action for action, owner in rest if owner is step]
    return {"title": hand.title, "tip": tip, "actions": actions, "on_script": rest is not None}


def _rest_of_script(hand: SetHand, game: engine.Game) -> list[tuple[str, Step | None]] | None:
    """Return the part of the script that is still to come, or None if play has left it."""
    rest = list(hand.script)
    for action in game.hand.actions if game.hand else ():
        # The actions of one step are its discards, which may come in any order.
        if not rest or (action, rest[0][1]) not in (rest if rest[0][1] else rest[:1]):
            return None
        rest.remove((action, rest[0][1]))
    return rest


def _improvise(view: engine.View) -> tuple[str | None, list[str]]:
    """Return a tip and the actions that it suggests. Every call comes before a learner can have left the script."""
    if view.phase == "discard" and (extra := len(view.cards) - view.rules.hand_size):
        worst = sorted(view.cards, key=lambda card: (card[1] == view.trumps, PIPS[card], HEIGHT[card]))[:extra]
        tip = "You may keep only six cards. Trumps and Tens are the best, so pick the marked ones and press Discard."
        return tip, [f"discard {card}" for card in worst]
    if not view.legal:
        return None, []
    action = engine.bots.create("club", seed=0).choose(view)
    return f"{_describe_choice(view)} Try the {label(action.card)}.", [str(action)]


def _describe_choice(view: engine.View) -> str:
    if view.trumps is None:
        return "You won the bidding, so the suit that you lead is trumps."
    if not view.trick:
        return "It is your lead, so you may play any card."
    led = view.trick[0].card[1]
    if not any(card[1] == led for card in view.cards):
        return f"You have no {SUIT_NAMES[led]}, so you may play any card."
    or_trump = " or play a trump" if view.rules.follow == "or-trump" and led != view.trumps else ""
    return f"{SUIT_NAMES[led]} were led, so you must follow suit{or_trump}."
