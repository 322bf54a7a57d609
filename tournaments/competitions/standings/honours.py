from collections import Counter

from tournaments.competitions.snapshots import EntrySnapshot, Snapshot
from tournaments.competitions.standings.placings import bracket_winner, overall_placings
from tournaments.models import Match


def honours(sheet: Snapshot) -> list[tuple[str, list[EntrySnapshot], int | None]]:
    """Return the side honours so far: a title, who holds it, and with how many. Only games that were played count."""
    found: list[tuple[str, list[EntrySnapshot], int | None]] = []
    consolation = sheet.matches_in(sheet.stages[2]) if len(sheet.stages) > 2 else []
    for title, winner in (
        ("Plate", bracket_winner(sheet.matches, "plate")),
        ("Consolation", bracket_winner(consolation, "main")),
    ):
        found += [(title, [sheet.entries[winner]], None)] if winner else []
    played = [
        match
        for match in sheet.matches
        if match.outcome == Match.Outcome.PLAYED and not any(entry.struck_out for entry in match.entries)
    ]
    for title, name in (
        ("Most hang jacks", "hang_jacks"),
        ("Most games won", "games"),
        ("Most points scored", "points"),
    ):
        totals: Counter[EntrySnapshot] = Counter()
        for match in played:
            for side in match.sides:
                for entry in side.entries:
                    totals[entry] += getattr(side, name) or 0
        if (most := max(totals.values(), default=0)) > 0:
            found.append((title, [entry for entry, total in totals.items() if total == most], most))
    return found


def final_honours(sheet: Snapshot) -> list[tuple[str, EntrySnapshot]]:
    """What a finished competition leaves on players' records. Coming last is no honour, however small the field."""
    placed, champion = overall_placings(sheet), sheet.competition.champion_id
    won = [("Champion", sheet.entries[champion])] if champion else []
    for each in placed:
        if each.place < min(4, placed[-1].place) and each.entry.id != champion and not each.entry.withdrew_in:
            shared = each.place == 1 or sum(other.place == each.place for other in placed) > 1
            titles = ("Joint first", "Joint second", "Joint third") if shared else ("", "Runner-up", "Third place")
            won.append((titles[each.place - 1], each.entry))
    side_honours = ("Plate", "Consolation", "Most hang jacks")
    return won + [(title, entry) for title, entries, _ in honours(sheet) if title in side_honours for entry in entries]
