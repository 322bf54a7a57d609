"""Small pieces of wording that the commentary, the prompts and the rulebook share."""

from collections.abc import Iterable

from engine.cards import JOKER_NAMES, RANK_NAMES, Card
from engine.ranking import Ranking
from engine.rules import Rules

_NUMBERS = {2: "two", 3: "three", 4: "four", 6: "six", 9: "nine", 13: "thirteen"}


def number_word(number: int) -> str:
    return _NUMBERS[number]


def join_with_and(parts: Iterable[object]) -> str:
    """Join words or names as "A, B and C"."""
    *others, last = [str(part) for part in parts] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def game_title(rules: Rules) -> str:
    """Return the name of the award for most pips."""
    return "Muck" if rules.carry_game else "Game"


def rank_name(ranking: Ranking, card: Card) -> str:
    """Name a card without its suit, as in "Ten", "off Five" or "high Joker"."""
    return JOKER_NAMES.get(card) or f"{'off ' * (card == ranking.off_card)}{RANK_NAMES[card[0]]}"


def counter_title(ranking: Ranking, card: Card) -> str:
    name = rank_name(ranking, card)
    return name[0].upper() + name[1:]


def list_values(values: Iterable[tuple[str, int]]) -> str:
    """List names by their values, highest first, as in "Ten 10, Ace 4" or "3 for Three; 1 each for Ace and Two"."""
    names: dict[int, list[str]] = {}
    for name, value in sorted(values, key=lambda pair: -pair[1]):
        if value:
            names.setdefault(value, []).append(name)
    if all(len(group) == 1 for group in names.values()):
        return ", ".join(f"{name} {value}" for value, (name,) in names.items())
    return "; ".join(
        f"{value}{' each' * (len(group) > 1)} for {join_with_and(group)}" for value, group in names.items()
    )


def list_counters(rules: Rules, *, in_trumps: bool) -> str:
    """List what each counter scores, either in trumps or in the other suits."""
    ranking, counters = rules.ranking("S"), rules.counters("S")
    named = {rank_name(ranking, card): counters[card] for card in counters if ranking.is_trump(card) == in_trumps}
    return list_values(named.items())
