"""Writes the rules out in plain words. Each sentence is built from a `Rules` value, so it matches what is played."""

from collections.abc import Iterator

from engine.cards import PIPS, RANK_NAMES, RANKS
from engine.rules import Rules
from engine.text.clauses import Clause, Section
from engine.text.trump_clauses import making_trumps, the_draw
from engine.text.words import game_title, list_counters, list_values, number_word


def rulebook(rules: Rules, to_the_right: bool = False) -> list[Section]:
    scoring = {"all-fours": _count, "pegging": _pegging, "counters": _counters}[rules.scoring]
    parts = {
        "The deal": _deal(rules, "right" if to_the_right else "left"),
        "Making trumps": making_trumps(rules),
        "The draw": the_draw(rules),
        "Playing the cards": _play_trumps() if rules.only_trumps else _play(rules),
        "Scoring": scoring(rules),
        "Winning": _winning(rules),
    }
    return [Section(title, clauses) for title, part in parts.items() if (clauses := tuple(part))]


def _points(count: int) -> str:
    return f"{count} point{'s' * (count != 1)}"


def _side_noun(rules: Rules) -> str:
    return "pair" if rules.partnerships else "player"


def _deal(rules: Rules, way: str) -> Iterator[Clause]:
    sides = "in two pairs, with partners opposite" if rules.partnerships else "each for themselves"
    pack = "a pack of 52 and two Jokers" if rules.jokers else "a pack of 52"
    yield Clause(f"{number_word(rules.players).capitalize()} play, {sides}, with {pack}. Aces are high.")
    who = "who is not dealing" if rules.players == 2 else "after the dealer"
    direction = "" if rules.players == 2 else f"Play goes to the {way}. "
    yield Clause(f"{direction}The player {who} is called eldest, and deals the next hand.", term="Eldest")
    yield Clause(f"Each player is dealt {number_word(rules.hand_size)} cards, one at a time, starting with eldest.")


def _play(rules: Rules) -> Iterator[Clause]:
    follow = "must play that suit" if rules.follow == "strict" else "must play that suit or a trump"
    yield Clause(f"Any card may be led. A player who holds the suit led {follow}. Otherwise any card may be played.")
    if not rules.undertrump:
        text = "Once another suit has been trumped, only someone with nothing but trumps may play a lower trump."
        yield Clause(text, term="No undertrumping")
    yield Clause("The highest trump wins the trick, or else the highest card of the suit led. Its winner leads next.")


def _play_trumps() -> Iterator[Clause]:
    yield Clause("Only trumps are played. The highest wins the trick, and its winner leads next.")
    yield Clause(
        "A player with no trump is passed over, which is shown only when their turn comes. If it was their lead, the "
        "next player who has a trump leads.",
        own_reading=True,
        term="Out",
    )
    yield Clause("The hand ends when nobody has a trump.")


def _count(rules: Rules) -> Iterator[Clause]:
    side = _side_noun(rules)
    discards = rules.trumps_by == "turn-up" and (rules.take_turn_up or rules.after_run == "discard")
    even = ", even if it was discarded" if discards else ""
    yield Clause(f"1 point to the {side} dealt the highest trump that was dealt{even}.", term="High")
    low = f"dealt the lowest trump that was dealt{even}"
    if rules.low_to == "capturer":
        low = "that wins, in a trick, the lowest trump that was dealt"
    yield Clause(f"1 point to the {side} {low}.", term="Low")
    yield Clause(f"1 point to the {side} that wins the Jack of trumps in a trick, if it is played.", term="Jack")
    worth = "still scores 1 point" if rules.hang_jack == 1 else f"scores {_points(rules.hang_jack)} instead of 1"
    yield Clause(f"Winning it from an opponent {worth}.", term="Hang jack")
    yield from _game(rules)
    if rules.don == "second-highest":
        text = f"1 point to the {side} that wins, in a trick, the second-highest trump that was dealt."
        yield Clause(text, own_reading=True, term="Don")
    elif rules.don:
        text = f"When a run has changed trumps, 1 point to the {side} that wins the highest trump in a trick."
        yield Clause(text, own_reading=True, term="Don")
    if rules.trumps_by == "turn-up":
        yield Clause("A turned card that was not taken is nobody’s, and is never High, Low or Jack.")


def _counter_values(rules: Rules) -> str:
    others = list_counters(rules, in_trumps=False)
    return f"In trumps: {list_counters(rules, in_trumps=True)}." + (f" In other suits: {others}." if others else "")


def _pegging(rules: Rules) -> Iterator[Clause]:
    text = f"The winner of a trick scores at once for the cards in it. {_counter_values(rules)}"
    yield Clause(text, term="Pegging")
    if rules.hand_size * rules.players == len(rules.pack):
        yield Clause(f"Every card is dealt, so each hand pegs {_points(sum(rules.counters('S').values()))}.")
    if not rules.has_game:
        yield Clause("Nothing more is counted after the last trick.", own_reading=True)
    yield from _game(rules)


def _counters(rules: Rules) -> Iterator[Clause]:
    side, counters = _side_noun(rules), rules.counters("S")
    total = _points(sum(counters.values()))
    yield Clause(f"These cards score after the last trick, {total} in all. {_counter_values(rules)}", term="Counters")
    if rules.low_to == "holder" and "2S" in counters:
        when = "held it after the draw" if rules.robber else "was dealt it"
        yield Clause(f"The Two of trumps scores for the {side} that {when}, whoever wins it.", own_reading=True)
        yield Clause(f"Each other counter scores for the {side} that wins it in a trick.")
    else:
        yield Clause(f"Each counter, even the Two, scores for the {side} that wins it in a trick.")
    if len(counters) > rules.cards_kept:
        but = ", other than the Two," if rules.low_to == "holder" else ""
        yield Clause(f"A discarded counter{but} scores for nobody.", own_reading=True)
    yield Clause("The counters are scored from the highest trump down.", own_reading=True)
    yield from _game(rules)


def _game(rules: Rules) -> Iterator[Clause]:
    if not rules.has_game:
        return
    pips = list_values((RANK_NAMES[rank], PIPS[f"{rank}S"]) for rank in RANKS)
    points, side = _points(rules.game_points), _side_noun(rules)
    text = f"{points} to the {side} with most pips in the tricks won, in any suit: {pips}."
    yield Clause(text, term=game_title(rules))
    if rules.carry_game:
        yield Clause(
            f"A tied muck is carried, so the next hand’s is worth {points} more. A new game starts with none carried.",
            own_reading=True,
        )
    elif rules.game_tie == "nobody":
        yield Clause("A tie for Game scores for nobody.")
    else:
        only = ", if there is just one" if rules.sides > 2 else ""
        yield Clause(f"A tie for Game goes to the tied {side} that did not deal{only}.")


def _winning(rules: Rules) -> Iterator[Clause]:
    if rules.hands:
        length = "one hand" if rules.hands == 1 else f"{rules.hands} hands"
        yield Clause(f"The game is {length}, with no target. The {_side_noun(rules)} with most points then wins.")
        if rules.trumps_by != "first-lead":
            yield Clause("Every deal counts as a hand, even if it is thrown in.")
        level = "more hands are played until one side is ahead" if rules.extra_hands else "the game is drawn"
        yield Clause(f"If the lead is shared at the end, {level}.")
    else:
        yield Clause(f"The first {_side_noun(rules)} to reach {_points(rules.target)} wins.")
        yield Clause("Points are added in the order above, and the game ends the moment that the target is reached.")
    if rules.trumps_by == "auction":
        yield Clause(
            "The bidder’s side is counted first. If it falls short of its bid it scores nothing, and the bid is "
            "taken off its score, which may go below nil.",
            own_reading=True,
            term="Set back",
        )
