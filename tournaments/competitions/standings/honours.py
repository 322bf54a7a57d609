"""Honours: the top places, the plate and the consolation, and the most games, points and hang jacks."""

from collections import Counter

from tournaments.competitions.snapshots import EntrySnapshot, Snapshot
from tournaments.competitions.standings.group_tables import build_table
from tournaments.competitions.standings.placings import bracket_winner, overall_placings
from tournaments.models import Match

#: The field of a side that each of these honours adds up.
_MOST = {"Most hang jacks": "hang_jacks", "Most games won": "games", "Most points scored": "points"}


def side_honours(snapshot: Snapshot) -> list[tuple[str, list[EntrySnapshot], int | None]]:
    """Return (title, holders, count) for each honour other than the top places. Only played matches count."""
    honours: list[tuple[str, list[EntrySnapshot], int | None]] = []
    consolation = snapshot.matches_in(snapshot.stages[2]) if len(snapshot.stages) > 2 else []
    winners = {"Plate": bracket_winner(snapshot.matches, "plate"), "Consolation": bracket_winner(consolation, "main")}
    honours += [(title, [snapshot.entries[winner]], None) for title, winner in winners.items() if winner]
    played = [match for match in snapshot.matches if match.outcome == Match.Outcome.PLAYED and not match.is_struck_out]
    for title, name in _MOST.items():
        totals: Counter[EntrySnapshot] = Counter()
        for side in (side for match in played for side in match.sides):
            for entry in side.entries:
                totals[entry] += getattr(side, name) or 0
        if name == "points" and played and snapshot.competition.match_rule.is_hands and snapshot.competition.has_table:
            # The table of a night of hands gives points for sitting out, and this must agree with it.
            table = build_table(snapshot, snapshot.stages[0])
            totals = Counter({snapshot.entries[pk]: round(table.total(pk, "game_points_for")) for pk in table.records})
        if (most := max(totals.values(), default=0)) > 0:
            honours.append((title, [entry for entry, total in totals.items() if total == most], most))
    return honours


def final_honours(snapshot: Snapshot) -> list[tuple[str, EntrySnapshot]]:
    """Return (title, entry) for each honour that goes on players' records. Last place is never an honour."""
    placings, champion = overall_placings(snapshot), snapshot.competition.champion_id
    won = [("Champion", snapshot.entries[champion])] if champion else []
    for place, entry, *_ in placings:
        if place < min(4, placings[-1].place) and entry.id != champion and not entry.withdrew_in:
            shared = place == 1 or sum(other.place == place for other in placings) > 1
            titles = ("Joint first", "Joint second", "Joint third") if shared else ("", "Runner-up", "Third place")
            won.append((titles[place - 1], entry))
    for title, holders, _ in side_honours(snapshot):
        won += [(title, entry) for entry in holders if title in ("Plate", "Consolation", "Most hang jacks")]
    return won
