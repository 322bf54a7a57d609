"""Serializes what the phone at one table of a team match shows: its own taps, its card, and the match's total."""

from typing import Any

from tournaments.clubs.namesakes import labels
from tournaments.clubs.permissions import Actor
from tournaments.hall import scorepad_json, scorepad_tables
from tournaments.hall.scorepad_tables import Step
from tournaments.models import CardLine, Competition, Match, Player
from tournaments.models.collation import by_name
from tournaments.pairing.match_rules import MatchRule
from tournaments.results import reports
from tournaments.results.match_score import current_score, parse_report
from tournaments.results.table_cards import changes, pairs
from tournaments.results.table_cards.tally import MatchCards, load_cards


def serialize_rules(competition: Competition, sides: int) -> dict[str, Any]:
    """Return the rules of a table's scorepad. No score ends it, since the match is decided over all the tables."""
    if not competition.has_rules:
        return {"sides": sides}
    return scorepad_json.serialize_rules(competition.game_rules, MatchRule("timed"), may_draw=True)


def serialize_state(actor: Actor, match: Match, table: int) -> dict[str, Any]:
    pad, cards = scorepad_tables.load_pad(match, table), load_cards(match)
    card, rule, by_scorer = cards.tables[table - 1], cards.rule, pairs.is_scorer(actor, match)
    reported = {cards.sides[report.position]: parse_report(report) for report in match.reports.all()}
    stored, surplus = {line.tap: line for line in card.lines}, set(cards.surplus)
    # A result that a worker has yet to process is as good as entered.
    is_done = not match.is_open or match.results.filter(processed=False).counted().exists()
    seated = pairs.current_pairs(match)
    own_side = reports.find_own_side(actor, match)
    may_submit = by_scorer or (own_side and not (own_side in reported and reported[own_side].agrees_with(cards.score)))
    notes = [f"{side} have reported: {score.headline(match)}." for side, score in reported.items()]
    if cards.is_decided and not (is_done or reported):
        notes.append("A captain reports the score, or the desk accepts it.")
    elif cards.call and cards.call.time_called_at and not (is_done or reported):
        notes.append("Time has been called. Mark this table’s last game, and give in the score.")
    return scorepad_json.serialize_match(actor, match) | {
        "taps": pad.ids,
        "lines": [step.tap.to_store() for step in pad.steps],
        "submitted": False,
        "note": " ".join(notes),
        "closed": scorepad_json.why_closed(match) if cards.is_stopped else None,
        "card": {
            "title": str(card),
            "match": match.games if match.outcome == Match.Outcome.PLAYED else cards.games,
            "games": card.games,
            "hangJacks": card.hang_jacks,
            "gamesToWin": rule.full_score if rule.is_race else None,
            "gamesToPlay": rule.length if rule.kind == "games" else None,
            "mayDraw": cards.may_draw,
            "pairs": [[player.pk for player in side] for side in seated[table]],
            "elsewhere": {
                player.pk: str(other).lower()
                for other in cards.tables
                if other.number != table
                for side in seated.get(other.number, ())
                for player in side
            },
            "squads": [_squad(by_name(side.players)) for side in cards.sides],
            "stop": _stop_message(cards, is_done, bool(reported)),
            "isDone": is_done,
            "mayCorrect": by_scorer or not is_done,
            "submit": _submission(cards, by_scorer, bool(reported)) if may_submit and not is_done else None,
            "marks": {
                step.tap.id: {"line": line and line.pk, "tag": _tag(step, line, line in surplus)}
                for step in pad.steps
                if step.score
                for line in [stored.get(step.tap.id)]
            },
        },
    }


def _squad(players: list[Player]) -> list[dict[str, object]]:
    return [{"id": player.pk, "name": name} for player, name in zip(players, labels(players), strict=True)]


def _stop_message(cards: MatchCards, is_done: bool, is_reported: bool) -> str | None:
    match = cards.match
    if match.outcome == Match.Outcome.PLAYED and match.games != cards.games and (score := current_score(match)):
        return f"Stop play. The result is in: {score.headline(match)}."
    if cards.is_decided:
        return f"Stop play. {cards.headline}."
    if is_done or (is_reported and cards.rule.kind == "timed"):
        return "Stop play. The match has ended."
    return None


def _submission(cards: MatchCards, by_scorer: bool, is_reported: bool) -> dict[str, str] | None:
    if not cards.is_complete:
        return None
    label = "Accept the score" if by_scorer else "Confirm the score" if is_reported else "Report the score"
    ends_it = not (cards.is_decided or is_reported)
    return {"label": "End the match" if ends_it else label, "score": changes.score_fingerprint(cards)}


def _tag(step: Step, line: CardLine | None, is_surplus: bool) -> str:
    """Return a few words on what has become of a mark, or an empty string if it counts as it was made."""
    if line is None:
        return "Removed"
    if line.held or is_surplus:
        return "With the desk" if line.held else "Too late"
    assert step.score is not None
    return "" if (line.games, line.hang_jacks) == (step.score.games, step.score.hang_jacks) else "Corrected"
