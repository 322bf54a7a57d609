"""The named variants of the game (presets), and the house rules that can change each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.rules import LENGTH_RULES, Rules

# Every house rule must be in one of these groups. It applies to any game, or only to games that make trumps or score in
# a certain way.
_ANY_GAME = ("players", "partnerships", "target", "follow", "undertrump", "game_points", "game_tie")
_BY_TRUMPS = {
    "turn-up": (
        "take_turn_up",
        "kick_points",
        "repeat_kicks_score",
        "kick_last_card",
        "stand_needs_trump",
        "gift_needs_trump",
        "gift_to",
        "after_run",
        "redeal_by",
    ),
    "auction": ("min_bid", "dealer_may_match", "stick_the_dealer"),
    "first-lead": (),
}
_BY_SCORING = {"all-fours": ("low_to", "hang_jack", "don"), "pegging": ()}

HOUSE_RULES = _ANY_GAME + _BY_TRUMPS["turn-up"] + _BY_TRUMPS["auction"] + _BY_SCORING["all-fours"]


@dataclass(frozen=True, slots=True)
class Preset:
    title: str
    summary: str
    #: The numbers of players allowed, with the default first.
    players: tuple[int, ...]
    rules: Rules
    #: Whether play passes to the right. This changes only how a table is drawn.
    to_the_right: bool = False
    #: Whether the preset follows the rules published by Jaques of London. The others come from clubs and pub leagues.
    from_jaques: bool = False

    @property
    def house_rules(self) -> tuple[str, ...]:
        """Return the names of the house rules that make a difference to this preset."""
        return _ANY_GAME + _BY_TRUMPS[self.rules.trumps_by] + _BY_SCORING[self.rules.scoring]


def _define(title: str, summary: str, players: tuple[int, ...], to_the_right: bool = False, **changes: Any) -> Preset:
    changes |= {"players": players[0], "partnerships": players[0] == 4}
    return Preset(title, summary, players, Rules(**changes), to_the_right)


def _jaques(title: str, summary: str, players: tuple[int, ...], **changes: Any) -> Preset:
    return replace(_define(title, summary, players, **changes), from_jaques=True)


_TRINIDAD: dict[str, Any] = {
    "to_the_right": True,
    "target": 14,
    "follow": "or-trump",
    "take_turn_up": False,
    "kick_points": {"A": 1, "6": 2, "J": 3},
    "repeat_kicks_score": True,
    "after_run": "keep",
    "redeal_by": "same",
    "hang_jack": 3,
}

PRESETS: Mapping[str, Preset] = {
    "all-fours": _jaques("All Fours", "Stand or beg, then play for High, Low, Jack and Game.", (2, 3, 4)),
    "seven-up": _jaques("Seven Up", "All Fours over a shorter course.", (2, 3, 4), target=7),
    "partnership": _jaques("Partnership", "All Fours for two pairs, with partners opposite.", (4,)),
    "pitch": _jaques("Pitch", "Bid for the right to make trumps with your lead.", (2, 3, 4), trumps_by="auction"),
    "don": _jaques(
        "Five Points All Fours",
        "The fifth point is the Don, the second-highest trump.",
        (2, 3, 4),
        don="second-highest",
    ),
    "trinidad": _define("Trinidad", "Kicks score, and a hang jack is worth three.", (4, 2), **_TRINIDAD),
    "trinidad-tournament": _define(
        "Trinidad tournament",
        "Trinidad rules with two points for Game and no undertrumping.",
        (4, 2),
        **_TRINIDAD,
        game_points=2,
        undertrump=False,
        gift_needs_trump=True,
        kick_last_card=True,
    ),
    "seven-up-classic": _define(
        "Classic Seven Up",
        "Trump when you like, and a turned Jack scores for the dealer.",
        (2, 3, 4),
        target=7,
        follow="or-trump",
        take_turn_up=False,
        kick_points={"J": 1},
        gift_to="opponents",
        redeal_by="same",
        game_tie="non-dealer",
    ),
    "setback": _define(
        "Setback",
        "Pitch with bids from two, where Low goes to whoever wins it.",
        (4, 2, 3),
        trumps_by="auction",
        follow="or-trump",
        min_bid=2,
        dealer_may_match="four",
        low_to="capturer",
    ),
    "yorkshire": _define(
        "Yorkshire", "The pub game: the first card led makes trumps.", (4, 2), trumps_by="first-lead", follow="or-trump"
    ),
    "nine-card-don": _define(
        "Nine Card Don",
        "Nine cards each, pegging Fives and trumps as the tricks fall.",
        (4,),
        trumps_by="first-lead",
        scoring="pegging",
        hand_size=9,
        game_points=8,
        target=121,
    ),
}


def preset(name: str, /, **house_rules: Any) -> Rules:
    """Return the rules of a named variant, changed by any house rules. With `hands`, the game has no target.

    Raises ValueError, whose message starts with the field at fault. A house rule that does not
    apply to the preset is checked and then ignored.
    """
    if not isinstance(name, str) or name not in PRESETS:
        raise ValueError(f"preset: {name!r} is not one of {', '.join(PRESETS)}")
    chosen = PRESETS[name]
    for field in house_rules:
        if field not in HOUSE_RULES + LENGTH_RULES:
            raise ValueError(f"{field}: there is no such house rule")
    players = house_rules.get("players", chosen.players[0])
    if players not in chosen.players:
        allowed = " or ".join(map(str, sorted(chosen.players)))
        raise ValueError(f"players: {chosen.title} is for {allowed} players, not {players!r}")
    checked = replace(chosen.rules, **({"partnerships": players == 4} | house_rules))
    return replace(chosen.rules, **{field: getattr(checked, field) for field in chosen.house_rules + LENGTH_RULES})
