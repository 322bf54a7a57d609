"""What a column can be read as, for each kind of file."""

from collections.abc import Collection

#: The one field that several columns can share.
ONE_GAME = "game"

_SIDES = {
    "side_a": "Side A, or home",
    "partner_a": "Side A’s partner",
    "side_b": "Side B, or away",
    "partner_b": "Side B’s partner",
    "match": "Both sides, as A v B",
}
_WINNERS = {
    "winner": "Winner",
    "partner_w": "Winner’s partner",
    "loser": "Loser",
    "partner_l": "Loser’s partner",
    "outcome": "Outcome, as H/A/D or W/L",
}
_WHOSE = {"a": "Side A’s", "b": "Side B’s", "c": "Side C’s", "d": "Side D’s", "w": "Winner’s", "l": "Loser’s"}


def _figures(sides: str) -> dict[str, str]:
    nouns = {"games": "score", "points": "points", "hang_jacks": "hang jacks"}
    return {f"{name}_{side}": f"{_WHOSE[side]} {noun}" for name, noun in nouns.items() for side in sides}


_SCORES = {
    "score": "Score, as 3-1",
    "score_w": "Score, with the winner’s first",
    "score_again": "The score again, to check",
    "points": "Points, as 121-87",
    ONE_GAME: "One of several games, as 11-8",
    **_figures("abwl"),
}
_WHEN = {"date": "Date", "time": "Time", "status": "Remark, as “postponed”"}

#: Each kind's fields and their labels, in the groups in which the page offers them.
GROUPS = {
    "members": {
        "Name": {"name": "Name", "first_name": "First name", "last_name": "Last name"},
        "Details": {"email": "E-mail", "rating": "Rating", "number": "Number", "bot": "Bot"},
    },
    "results": {
        "Who played": _SIDES,
        "Who won": {**_WINNERS, "drawn": "Drawn, as yes or no"},
        "Score": _SCORES,
        "Details": {**_WHEN, "rated": "Rated", "teams": "Between teams"},
        "Three or four sides": {"side_c": "Side C", "side_d": "Side D", **_figures("cd")},
    },
    "fixtures": {
        "Who plays": _SIDES,
        "Who won": {**_WINNERS, "drawn": "Drawn, as yes or no"},
        "Score": _SCORES,
        "Details": {**_WHEN, "round": "Round", "division": "Division", "venue": "Venue"},
    },
}
LABELS = {kind: {name: label for each in GROUPS[kind].values() for name, label in each.items()} for kind in GROUPS}

#: The fields that say who won.
WINNER_FIELDS = tuple(_WINNERS)


def describe_missing_fields(kind: str, found: Collection[str]) -> list[str]:
    """Return words for what a file must say, and no column of it does."""
    if kind == "members":
        return [] if {"name", "first_name", "last_name"} & set(found) else ["the names"]
    missing = []
    if "match" not in found:
        missing += ["side A"] * ("side_a" not in found and "winner" not in found)
        missing += ["side B"] * ("side_b" not in found and "loser" not in found)
    sides = "ab" + "".join(side for side in "cd" if f"side_{side}" in found)
    for figure in ("games", "points", "hang_jacks"):
        for group in (sides, "wl"):
            names = [f"{figure}_{side}" for side in group]
            if any(name in found for name in names):
                missing += [_in_a_sentence(LABELS[kind][name]) for name in names if name not in found]
    scored = {
        "score",
        "score_w",
        "points",
        ONE_GAME,
        "games_a",
        "games_b",
        "points_a",
        "points_b",
        "match",
        *WINNER_FIELDS,
    }
    return missing + ["the score or the winner"] * (kind == "results" and not scored & set(found))


def _in_a_sentence(label: str) -> str:
    return label[0].lower() + label[1:] if label.startswith("Side") else f"the {label.lower()}"
