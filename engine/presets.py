"""The named variants of the game (presets), and the house rules that can change each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.rules import LENGTH_RULES, Rules

_ANY_GAME = ("players", "partnerships", "target")
_FOLLOWING = ("follow", "undertrump")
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
_BY_SCORING = {"all-fours": ("low_to", "hang_jack", "don"), "pegging": (), "counters": ("low_to",)}

#: Every house rule. `Preset.house_rules` says which of them apply to one game.
HOUSE_RULES = (
    *_ANY_GAME,
    *_FOLLOWING,
    "game_points",
    "game_tie",
    *_BY_TRUMPS["turn-up"],
    *_BY_TRUMPS["auction"],
    *_BY_SCORING["all-fours"],
)

#: The groups in which pages list the games, by where they are played.
CLASSIC, TRINIDAD, AMERICA, PUBS = REGIONS = ("Classic", "Trinidad and Tobago", "United States", "England and Ireland")


@dataclass(frozen=True, slots=True)
class Preset:
    title: str
    summary: str
    #: The numbers of players allowed, with the default first.
    players: tuple[int, ...]
    rules: Rules
    #: Where the game is played, which is one of `REGIONS`.
    region: str
    #: Whether play passes to the right. This changes only how a table is drawn.
    to_the_right: bool = False
    #: Whether the preset follows the rules published by Jaques of London. The others come from clubs and pub leagues.
    from_jaques: bool = False

    @property
    def house_rules(self) -> tuple[str, ...]:
        """Return the names of the house rules that make a difference to this preset."""
        rules = self.rules
        return (
            *_ANY_GAME,
            *(() if rules.only_trumps else _FOLLOWING),
            *(("game_points",) if rules.has_game else ()),
            *(("game_tie",) if rules.has_game and not rules.carry_game else ()),
            *_BY_TRUMPS[rules.trumps_by],
            *_BY_SCORING[rules.scoring],
        )


def _define(
    title: str, summary: str, players: tuple[int, ...], region: str, to_the_right: bool = False, **changes: Any
) -> Preset:
    changes |= {"players": players[0], "partnerships": players[0] == 4}
    return Preset(title, summary, players, Rules(**changes), region, to_the_right)


def _jaques(title: str, summary: str, players: tuple[int, ...], **changes: Any) -> Preset:
    return replace(_define(title, summary, players, CLASSIC, **changes), from_jaques=True)


_TRINIDAD: dict[str, Any] = {
    "region": TRINIDAD,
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
_THIRTEEN_CARD_DON: dict[str, Any] = {
    "region": PUBS,
    "trumps_by": "first-lead",
    "scoring": "pegging",
    "hand_size": 13,
    "trump_counters": {"9": 18, "5": 10, "A": 4, "K": 3, "Q": 2, "J": 1},
    "plain_counters": {"9": 9, "5": 5},
}
_BID_AND_DRAW: dict[str, Any] = {
    "region": AMERICA,
    "trumps_by": "auction",
    "name_trumps": True,
    "stick_the_dealer": True,
    "scoring": "counters",
    "plain_counters": {},
    "has_game": False,
    "hand_size": 9,
    "target": 52,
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
        AMERICA,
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
        AMERICA,
        trumps_by="auction",
        follow="or-trump",
        min_bid=2,
        dealer_may_match="four",
        low_to="capturer",
    ),
    "yorkshire": _define(
        "Yorkshire",
        "The pub game: the first card led makes trumps.",
        (4, 2),
        PUBS,
        trumps_by="first-lead",
        follow="or-trump",
    ),
    "nine-card-don": _define(
        "Nine Card Don",
        "Nine cards each, pegging Fives and trumps as the tricks fall.",
        (4,),
        PUBS,
        trumps_by="first-lead",
        scoring="pegging",
        trump_counters={"5": 10, "9": 9, "A": 4, "K": 3, "Q": 2, "J": 1},
        plain_counters={"5": 5},
        hand_size=9,
        game_points=8,
        target=121,
    ),
    "irish-don": _define(
        "Irish Don",
        "Thirteen cards each, pegging Nines, Fives and top trumps.",
        (4,),
        **_THIRTEEN_CARD_DON,
        has_game=False,
        target=80,
    ),
    "phat": _define(
        "Phat",
        "Peg Nines, Fives and top trumps, then count the pips for the muck.",
        (4,),
        **_THIRTEEN_CARD_DON,
        game_points=8,
        carry_game=True,
        target=181,
    ),
    "pedro": _define(
        "Pedro",
        "Louisiana’s game: bid, name trumps, and catch the two Fives.",
        (4,),
        **_BID_AND_DRAW,
        off_rank="5",
        trump_counters={"A": 1, "J": 1, "T": 1, "5": 5, "off": 5, "2": 1},
        min_bid=7,
        max_bid=14,
        robber="dealer",
        follow="or-trump",
    ),
    "pitch-ten": _define(
        "Ten-point Pitch",
        "The Midwest’s game, with two Jokers. Only trumps are played.",
        (4,),
        **_BID_AND_DRAW,
        jokers=True,
        off_rank="J",
        trump_counters={"A": 1, "J": 1, "off": 1, "X1": 1, "X2": 1, "T": 1, "3": 3, "2": 1},
        min_bid=4,
        max_bid=10,
        robber="bidder",
        only_trumps=True,
    ),
}


def presets_by_region() -> dict[str, dict[str, Preset]]:
    """Return the presets, by name, in groups by where they are played."""
    return {region: {name: each for name, each in PRESETS.items() if each.region == region} for region in REGIONS}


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
