"""The actions that a seat can take, and the error that refuses an illegal action."""

from engine.cards import PACK_WITH_JOKERS, SUITS, Card, Suit

#: No rules allow a higher bid than this. `Rules.max_bid` is the limit in one game.
BID_LIMIT = 14


class IllegalAction(Exception):  # noqa: N818 - the published name
    """The rules forbid an action or a deal at this point. The message gives the reason and can be shown to a player."""


class Action(str):
    """An action is a string, such as ``beg``, ``bid 2`` or ``play AS``, with properties that read its parts."""

    __slots__ = ()

    @property
    def verb(self) -> str:
        return self.partition(" ")[0]

    @property
    def card(self) -> Card:
        """Return the card that a `play` or a `discard` action names."""
        return self[-2:]

    @property
    def points(self) -> int:
        """Return the number of points that a `bid` action names."""
        return int(self[4:])

    @property
    def suit(self) -> Suit:
        """Return the suit that a `trumps` action names."""
        return self[-1]


STAND, BEG, TAKE, LEAVE, GIVE, RUN, PASS = _CALLS = tuple(
    map(Action, ("stand", "beg", "take", "leave", "give", "run", "pass"))
)
BID = {points: Action(f"bid {points}") for points in range(1, BID_LIMIT + 1)}
TRUMPS = {suit: Action(f"trumps {suit}") for suit in SUITS}
DISCARD = {card: Action(f"discard {card}") for card in PACK_WITH_JOKERS}
PLAY = {card: Action(f"play {card}") for card in PACK_WITH_JOKERS}

_BY_TEXT: dict[str, Action] = {
    action: action for action in (*_CALLS, *BID.values(), *TRUMPS.values(), *DISCARD.values(), *PLAY.values())
}


def parse(text: object) -> Action:
    if isinstance(text, str) and text in _BY_TEXT:
        return _BY_TEXT[text]
    raise IllegalAction(f"{text!r:.40} is not an action. Actions look like 'beg', 'bid 2' and 'play AS'.")
