"""Serializes a match's rules and score for a phone, so that it can keep score with no connection.

The browser adds up the marks itself, in `static/tournaments/hall/scorepad/rules.js`, with the values and conditions
from `serialize_rules`. A test compares its sums with the engine's, and the submitted result is always the engine's.
"""

from typing import Any

from core.short_names import shortest_names
from engine import Rules, scorepad
from engine.text.commentary import AWARD_TITLES
from engine.text.words import game_title
from tournaments.clubs.permissions import Actor
from tournaments.hall import scorepads
from tournaments.models import Match, Side
from tournaments.pairing.match_rules import MatchRule
from tournaments.results import reports
from tournaments.results.fingerprints import match_fingerprint
from tournaments.results.match_score import Score, current_score, parse_report
from tournaments.results.table_cards.pairs import is_scorer


def serialize_rules(rules: Rules, match_rule: MatchRule, may_draw: bool) -> dict[str, Any]:
    return {
        "sides": rules.sides,
        "target": rules.winning_score,
        "hands": rules.hands,
        "counted": scorepad.counted_awards(rules),
        "values": scorepad.award_values(rules),
        "counters": [counter._asdict() for counter in scorepad.counters_at_count(rules)],
        "fewestCounters": scorepad.fewest_counters(rules),
        "missingCounter": scorepad.MISSING_COUNTER_REFUSAL,
        "pegs": scorepad.peg_values(rules),
        "pegNames": scorepad.peg_names(rules),
        "dealsEveryCard": rules.hand_size * rules.players == len(rules.pack),
        "spentPeg": scorepad.SPENT_PEG_REFUSAL,
        "carriesGame": rules.carry_game,
        "conditions": [condition._asdict() for condition in scorepad.count_conditions(rules)],
        "winningGift": scorepad.WINNING_GIFT_REFUSAL,
        "titles": AWARD_TITLES | {"game": game_title(rules)},
        "gamesToWin": match_rule.full_score if match_rule.is_race else None,
        "gamesToPlay": 1 if match_rule.is_hands else match_rule.length if match_rule.kind == "games" else None,
        "mayDraw": may_draw,
    }


def keeper_key(actor: Actor) -> str:
    """Return the key under which a phone stores this person's scorepads. Replacing their link does not change it."""
    return f"{actor._meta.model_name}-{actor.pk}"


def serialize_match(actor: Actor, match: Match) -> dict[str, Any]:
    """Return the part of a scorepad's state that says whose it is, and which match it is for."""
    sides = list(match.sides.all())
    return {
        "keeper": keeper_key(actor),
        "revision": match.stage.competition.club.revision,
        "seen": match_fingerprint(match).partition(".")[0],
        "entries": "-".join(str(entry.pk) for side in sides for entry in side.entries),
        "names": [str(side) for side in sides],
        "labels": button_labels(sides),
    }


def serialize_state(actor: Actor, match: Match) -> dict[str, Any]:
    sides, state = list(match.sides.all()), scorepads.load_state(match)
    own_side = None if is_scorer(actor, match) else reports.find_own_side(actor, match)
    reported = {sides[report.position]: report for report in match.reports.all()}
    is_submitted = own_side in reported and state.agrees_with(reported[own_side])
    notes = [
        "This score has been submitted. If you undo a mark, the report is withdrawn."
        if is_submitted and side == own_side
        else f"Reported by {side}: {_describe_score(parse_report(report), match)}."
        for side, report in reported.items()
    ]
    return serialize_match(actor, match) | {
        "taps": state.ids,
        "lines": [tap.model_dump(exclude_none=True) for tap, _ in state.steps],
        "submitted": is_submitted,
        "note": " ".join(notes),
        "closed": None if match.is_open else why_closed(match),
    }


def button_labels(sides: list[Side]) -> list[str]:
    """Return each side's title, or else the shortest names that tell its players from everyone else in the match."""
    titles = [side.entry.title if side.entry and not side.partner else "" for side in sides]
    untitled = [player for side, title in zip(sides, titles, strict=True) if not title for player in side.players]
    short_names = dict(zip(untitled, shortest_names([player.name for player in untitled]), strict=True))
    return [
        title or " & ".join(map(short_names.__getitem__, side.players))
        for side, title in zip(sides, titles, strict=True)
    ]


def why_closed(match: Match) -> str:
    if match.state == Match.State.DONE and (score := current_score(match)):
        return f"The result of this match has been entered: {_describe_score(score, match)}."
    return scorepads.latest_change(match) or "This match was called off."


def _describe_score(score: Score, match: Match) -> str:
    return " ".join(filter(None, [score.verdict(match), score.in_words(match, winner_first=True)]))
