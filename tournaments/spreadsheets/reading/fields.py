"""Lists the fields that a column can be read as, for each kind of file."""

from collections.abc import Collection

#: This field holds one game's points. It is the only field that several columns can share.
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


def _figure_labels(sides: str) -> dict[str, str]:
    nouns = {"games": "score", "points": "points", "hang_jacks": "hang jacks"}
    return {f"{name}_{side}": f"{_WHOSE[side]} {noun}" for name, noun in nouns.items() for side in sides}


_SCORES = {
    "score": "Score, as 3-1",
    "score_w": "Score, with the winner’s first",
    "score_again": "The score again, to check",
    "points": "Points, as 121-87",
    ONE_GAME: "One of several games, as 11-8",
    **_figure_labels("abwl"),
}
_WHEN = {"date": "Date", "time": "Time", "status": "Remark, as “postponed”"}

#: Each kind's fields and their labels, in the groups in which the page offers them.
GROUPS = {
    "members": {
        "Name": {"name": "Name", "first_name": "First name", "last_name": "Last name"},
        "Details": {"email": "E-mail", "rating": "Rating", "number": "Number", "bot": "Bot"},
        "Phone": {"phone": "Phone", "second_phone": "Phone, if the first is blank"},
    },
    "results": {
        "Who played": _SIDES,
        "Who won": {**_WINNERS, "drawn": "Drawn, as yes or no"},
        "Score": _SCORES,
        "Details": {**_WHEN, "rated": "Rated", "teams": "Between teams"},
        "Three or four sides": {"side_c": "Side C", "side_d": "Side D", **_figure_labels("cd")},
    },
    "fixtures": {
        "Who plays": _SIDES,
        "Who won": {**_WINNERS, "drawn": "Drawn, as yes or no"},
        "Score": _SCORES,
        "Details": {**_WHEN, "round": "Round", "division": "Division", "venue": "Venue"},
    },
}
LABELS = {kind: {name: label for group in GROUPS[kind].values() for name, label in group.items()} for kind in GROUPS}

#: The fields that say who won.
WINNER_FIELDS = tuple(_WINNERS)
#: A file of results needs at least one of these fields.
_RESULT_FIELDS = {"score", "score_w", "points", ONE_GAME, "games_a", "games_b", "points_a", "points_b", "match"}


def describe_missing_fields(kind: str, present: Collection[str]) -> list[str]:
    """Return a phrase, such as "side B", for each required field that has no column."""
    if kind == "members":
        return [] if {"name", "first_name", "last_name"} & set(present) else ["the names"]
    missing = []
    if "match" not in present:
        missing += ["side A"] * ("side_a" not in present and "winner" not in present)
        missing += ["side B"] * ("side_b" not in present and "loser" not in present)
    sides = "ab" + "".join(side for side in "cd" if f"side_{side}" in present)
    for figure in ("games", "points", "hang_jacks"):
        for group in (sides, "wl"):
            names = [f"{figure}_{side}" for side in group]
            if any(name in present for name in names):
                missing += [_as_phrase(LABELS[kind][name]) for name in names if name not in present]
    has_result = any(name in present for name in (*_RESULT_FIELDS, *WINNER_FIELDS))
    return [*missing, "the score or the winner"] if kind == "results" and not has_result else missing


def _as_phrase(label: str) -> str:
    return label[0].lower() + label[1:] if label.startswith("Side") else f"the {label.lower()}"
