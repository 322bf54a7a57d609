"""Which columns of a file of matches name the sides, and which of those are partners."""

from collections import defaultdict
from collections.abc import Sequence

from tournaments.spreadsheets.reading.assignment import Assignment
from tournaments.spreadsheets.reading.fields import LABELS
from tournaments.spreadsheets.reading.profiles import Looks, Profile, is_a_full_name, is_a_single_name, looks_of
from tournaments.spreadsheets.reading.report import quoted
from tournaments.spreadsheets.reading.scores import read_score

SIDE_NOUNS = ("player", "partner", "team", "")
_FIRST_OF = {"w": "winner", "l": "loser"}
_BY_OUTCOME = {"w": "w", "won": "w", "l": "l", "lost": "l"}


def assign_sides(columns: Assignment) -> None:
    """Believe the headings that name a side, where the cells are names."""
    named = sorted(
        (each for each in columns.headed(*SIDE_NOUNS) if each.fits(Looks.WORDS)), key=lambda each: each.index
    )
    named = [each for each in named if each.filled or each.noun or each.side in ("a", "b")]
    plain = [each for each in named if each.side not in _BY_OUTCOME]
    people = [each for each in plain if each.noun in ("player", "partner") or (each.heading and each.heading.numbered)]
    teams = [each for each in plain if each not in people]
    # A sheet that has both is rated by its players, but an event's entries are its teams.
    choices = [people, teams] if columns.kind == "results" else [teams, people]
    seats = next((each for each in map(_seated, choices) if {"side_a", "side_b"} <= each.keys()), _seated(plain))
    for name, column in seats.items():
        columns.take(name, column)
    _pair_up(columns, seats)

    for column in sorted((each for each in named if each.side in _BY_OUTCOME), key=lambda each: each.noun == "partner"):
        side = _BY_OUTCOME[column.side]
        if not columns.take(_FIRST_OF[side], column) and Looks.OUTCOME not in column.looks:
            columns.take(f"partner_{side}", column)


def guess_sides(columns: Assignment) -> None:
    """Where no heading names the sides, they are the first two columns of names, unless there could be partners."""
    found = columns.found.keys()
    if found & {"match", "loser"} or {"side_a", "side_b"} <= found:
        return
    names = [each for each in columns.free if each.heading is None and each.is_only(Looks.WORDS, Looks.WEEKDAY)]
    names = [each for each in names if Looks.OUTCOME not in each.looks or len(names) < 3]
    missing = [name for name in ("side_a", "side_b") if name not in found]
    if len(missing) == 2 and len(names) == 1 and Looks.BOTH_SIDES in names[0].looks:
        columns.take("match", names[0])
        return
    sides = [*(columns.found[name] for name in ("side_a", "side_b") if name in found), *names[: len(missing)]]
    if len(sides) == 2 and all(
        names_a_side(each, sides) or not looks_like(each, sides) for each in names[len(missing) :]
    ):
        for name, column in zip(missing, names, strict=False):
            columns.take(name, column)


def names_a_side(column: Profile, sides: Sequence[Profile]) -> bool:
    """Return whether a column mostly repeats one or another side of its own row, as a winner's does."""
    rows = [cells for _, cells in column.rows[:200] if cells[column.index]]
    repeats = sum(
        any(cells[column.index].casefold() == cells[each.index].casefold() for each in sides) for cells in rows
    )
    return repeats > len(rows) / 2


def looks_like(column: Profile, sides: Sequence[Profile]) -> bool:
    """Return whether a column's cells look like names of the kind that the sides have."""
    if not column.is_only(Looks.WORDS, Looks.WEEKDAY | Looks.YES_NO):
        return False
    if any(column.keys & each.keys for each in sides):
        return True
    if len(column.keys) == 1 < len(column.values):
        return False
    short = any(each.share(is_a_full_name) <= 0.5 for each in sides)
    return column.share(lambda cell: is_a_full_name(cell) or (short and is_a_single_name(cell))) > 0.5


def _seated(columns: Sequence[Profile]) -> dict[str, Profile]:
    """Return the field of each of these columns, which are in the sheet's order."""
    firsts = [each for each in columns if each.noun != "partner"]
    sides: dict[str, list[Profile]] = defaultdict(list)
    if len(firsts) == 4 and all(each.heading and each.heading.loose for each in firsts):
        sides |= {"a": firsts[:2], "b": firsts[2:]}
    elif not any(each.side for each in firsts):
        sides |= {side: [each] for side, each in zip("abcd", firsts, strict=False)}
    else:
        for each in firsts:
            sides[each.side or ("b" if "a" in sides and not any(one.side == "b" for one in firsts) else "a")].append(
                each
            )
        if (len(sides["a"]), len(sides["b"])) == (1, 3):
            # "Player 1, Player 2, Opponent 1, Opponent 2".
            sides["a"].append(sides["b"].pop(0))
    for each in (each for each in columns if each.noun == "partner"):
        before = [(own[0].index, side) for side, own in sides.items() if own and own[0].index < each.index]
        side = each.side or max(before, default=(0, "a"))[1]
        if sides[side]:
            sides[side].append(each)
    return {
        f"{role}_{side}": each
        for side, own in sides.items()
        for role, each in zip(("side", "partner"), own, strict=False)
    }


def _pair_up(columns: Assignment, seats: dict[str, Profile]) -> None:
    """Ask whether four players are two pairs, unless each has a score of their own."""
    four = [seats[f"side_{side}"] for side in "abcd" if f"side_{side}" in seats]
    if len(four) < 4 or four[0].noun != "player" or columns.by_hand & {"side_a", "side_b", "side_c", "side_d"}:
        return
    scores = [each for each in columns.free if each.is_only(Looks.SCORE, Looks.DATE)]
    has_four_figures = any(each.share(_has_four_figures) for each in scores)
    if has_four_figures or any(each.side in ("c", "d") and Looks.NUMBER in each.looks for each in columns.free):
        return
    a, b, c, d = (quoted(next(iter(each.values), each.text)) for each in four)
    options = [("12", f"{a} and {b} against {c} and {d}"), ("13", f"{a} and {c} against {b} and {d}")]
    options += [("none", "Nobody: each plays alone")] * ("side_c" in LABELS[columns.kind])
    answer = columns.report.ask("partners", "Each row has four players. Who are partners?", options)
    if answer != "none":
        for side in "abcd":
            columns.free += filter(None, [columns.found.pop(f"side_{side}", None)])
        order = (
            ("side_a", "side_b", "partner_a", "partner_b")
            if answer == "13"
            else ("side_a", "partner_a", "side_b", "partner_b")
        )
        for name, column in zip(order, four, strict=True):
            columns.take(name, column)


def _has_four_figures(cell: str) -> bool:
    return Looks.SCORE in looks_of(cell) and len(read_score(cell).figures) == 4
