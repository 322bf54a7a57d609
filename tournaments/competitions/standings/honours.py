from collections import Counter

from tournaments.competitions.snapshots import EntrySnapshot, Snapshot
from tournaments.competitions.standings.placings import bracket_winner, overall_placings
from tournaments.models import Match

#: The field of a side that each of these honours adds up.
_MOST = {"Most hang jacks": "hang_jacks", "Most games won": "games", "Most points scored": "points"}


def side_honours(snapshot: Snapshot) -> list[tuple[str, list[EntrySnapshot], int | None]]:
    """Return the side honours so far: a title, who holds it, and with how many. Only games that were played count."""
    found: list[tuple[str, list[EntrySnapshot], int | None]] = []
    consolation = snapshot.matches_in(snapshot.stages[2]) if len(snapshot.stages) > 2 else []
    winners = {"Plate": bracket_winner(snapshot.matches, "plate"), "Consolation": bracket_winner(consolation, "main")}
    found += [(title, [snapshot.entries[winner]], None) for title, winner in winners.items() if winner]
    played = [
        match
        for match in snapshot.matches
        if match.outcome == Match.Outcome.PLAYED and not any(entry.struck_out for entry in match.entries)
    ]
    for title, name in _MOST.items():
        totals: Counter[EntrySnapshot] = Counter()
        for match in played:
            for side in match.sides:
                for entry in side.entries:
                    totals[entry] += getattr(side, name) or 0
        if (most := max(totals.values(), default=0)) > 0:
            found.append((title, [entry for entry, total in totals.items() if total == most], most))
    return found


def final_honours(snapshot: Snapshot) -> list[tuple[str, EntrySnapshot]]:
    """What a finished competition leaves on players' records. Coming last is no honour, however small the field."""
    placed, champion = overall_placings(snapshot), snapshot.competition.champion_id
    won = [("Champion", snapshot.entries[champion])] if champion else []
    for each in placed:
        if each.place < min(4, placed[-1].place) and each.entry.id != champion and not each.entry.withdrew_in:
            shared = each.place == 1 or sum(other.place == each.place for other in placed) > 1
            titles = ("Joint first", "Joint second", "Joint third") if shared else ("", "Runner-up", "Third place")
            won.append((titles[each.place - 1], each.entry))
    recorded = ("Plate", "Consolation", "Most hang jacks")
    return won + [
        (title, entry) for title, entries, _ in side_honours(snapshot) if title in recorded for entry in entries
    ]
