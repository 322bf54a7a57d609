"""Writes the rulebook's sections on making trumps and on the draw."""

from collections.abc import Iterator

from engine.cards import RANK_NAMES, label
from engine.phases.turn_up import RUN_CARDS
from engine.rules import Rules
from engine.text.clauses import Clause
from engine.text.words import list_values, number_word, rank_name


def making_trumps(rules: Rules) -> Iterator[Clause]:
    return {"turn-up": _turn_up, "auction": _auction, "first-lead": _first_lead}[rules.trumps_by](rules)


def _turn_up(rules: Rules) -> Iterator[Clause]:
    yield Clause("The dealer turns up the next card, which offers its suit as trumps.", term="The kick")
    if rules.kick_points:
        kicks = list_values((RANK_NAMES[rank], points) for rank, points in rules.kick_points)
        yield Clause(f"Some cards score for the dealer’s side as soon as they are turned: {kicks}.")
    needs = " Eldest may stand only when holding a card of that suit." if rules.stand_needs_trump else ""
    yield Clause(f"Eldest may accept the suit, or beg for another.{needs}", term="Stand or beg")
    if rules.take_turn_up:
        text = "After a stand the dealer may take the turned card and discard one. It then counts as dealt to them."
        yield Clause(text, own_reading=True, term="Take")

    needs = " The dealer may give only when holding a card of that suit." if rules.gift_needs_trump else ""
    yield Clause(f"After a beg the dealer may keep the suit by giving the beggar a point.{needs}", term="Give")
    if rules.sides > 2:
        others = "Every other opponent gets one too." if rules.gift_to == "opponents" else "Nobody else gets one."
        yield Clause(f"The beggar gets the point of a gift. {others}", own_reading=True)
    if not rules.hands:
        yield Clause("The dealer may not give a point that would win the game.", own_reading=True)
    yield from _run(rules)
    yield Clause("Eldest leads to the first trick.")


def _run(rules: Rules) -> Iterator[Clause]:
    yield Clause(
        f"Or the dealer deals {number_word(RUN_CARDS)} more cards each and turns up the next. If it is of the same "
        "suit, the cards are run again. The first new suit is trumps, and nobody may beg twice.",
        term="Run the cards",
    )
    if rules.kick_points:
        which = "Every card turned in a run" if rules.repeat_kicks_score else "In a run, only a card of a new suit"
        yield Clause(f"{which} can score for the dealer.")
    yield Clause("If too few cards are left for a whole run, no more are dealt.", own_reading=True)
    last_card = "The bottom card of the pack is then turned. " if rules.kick_last_card else ""
    dealer = "the same dealer deals again" if rules.redeal_by == "same" else "eldest deals"
    yield Clause(f"{last_card}With no new suit the hand is thrown in, points already scored stand, and {dealer}.")
    if rules.after_run == "discard":
        text = f"After a run each player discards face down to {number_word(rules.hand_size)} cards. Any card may go."
        yield Clause(text, own_reading=True, term="Discards")
    else:
        yield Clause("After a run all the cards are kept and played.")


def _auction(rules: Rules) -> Iterator[Clause]:
    yield Clause(
        f"Starting with eldest, each player speaks once: to pass, or to bid from {rules.min_bid} to {rules.max_bid} "
        "points, above any bid already made.",
        own_reading=True,
        term="Bidding",
    )
    if rules.dealer_may_match == "any" or (rules.dealer_may_match == "four" and 4 in rules.bids):
        bid = "any bid" if rules.dealer_may_match == "any" else "a bid of 4"
        yield Clause(f"The dealer, who speaks last, may take {bid} by equalling it.")
    passed = "If all the others pass, the dealer must bid." if rules.stick_the_dealer else "If all pass, eldest deals."
    yield Clause(passed)
    if rules.name_trumps:
        yield Clause("The high bidder names the suit that is trumps, and will lead to the first trick.")
        yield from _extra_trumps(rules)
    else:
        yield Clause("The high bidder leads, and the suit led is trumps.", term="The pitch")


def _extra_trumps(rules: Rules) -> Iterator[Clause]:
    ranking = rules.ranking("H")
    if off_card := ranking.off_card:
        rank = RANK_NAMES[off_card[0]]
        yield Clause(
            f"The {rank} of the other suit of the same colour is a trump, and no longer belongs to its own suit. "
            f"If Hearts are trumps, it is the {label(off_card)}.",
            term=f"The off {rank}",
        )
    if rules.jokers:
        yield Clause("Both Jokers are always trumps. One is marked high, and the other low.", term="Jokers")
    if off_card or rules.jokers:
        order = ", ".join(rank_name(ranking, card) for card in reversed(ranking.trump_cards))
        yield Clause(f"From the highest down, trumps are: {order}.")


def _first_lead(rules: Rules) -> Iterator[Clause]:
    yield Clause("Eldest leads at once, and the suit led is trumps.")


def the_draw(rules: Rules) -> Iterator[Clause]:
    if not rules.robber:
        return
    size, robber = number_word(rules.cards_kept), rules.robber
    yield Clause("Everyone keeps their trumps, and puts their other cards aside, face down.")
    yield Clause(
        f"The undealt cards are the stock. While it lasts, each player but the {robber} is dealt enough to hold "
        f"{size}, starting with eldest."
    )
    yield Clause(f"The {robber} takes every trump that is left in the stock.", term="Robbing")
    if not rules.only_trumps:
        yield Clause(
            f"A {robber} who still has fewer than {size} cards takes more from the top of the stock. Anyone who is "
            "short after that takes back their own cards, in the order dealt.",
            own_reading=True,
        )
    yield Clause(
        "Everyone sees how many trumps each player kept, and how many cards each then holds.", own_reading=True
    )
    yield Clause(
        f"Starting with eldest, anyone with more than {size} cards discards face up to {size}. A card that scores may "
        "go only when nothing else can.",
        own_reading=True,
        term="Discards",
    )
