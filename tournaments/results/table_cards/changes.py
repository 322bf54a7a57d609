"""Adds, corrects and removes the lines of a match's cards, and submits the score that they add up to."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from core.errors import Conflict, Invalid, NotFound
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Actor, Power, require
from tournaments.competitions.entries import eligibility
from tournaments.competitions.entries.team_line_ups import side_size
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import CardLine, Match, Player, Result, User
from tournaments.results import entry, reports
from tournaments.results.storage import store_result
from tournaments.results.table_cards import lines, pairs
from tournaments.results.table_cards.lines import TableScore
from tournaments.results.table_cards.settling import settle
from tournaments.results.table_cards.splitting import split_by_table
from tournaments.results.table_cards.tally import MatchCards, load_cards


class TableTotals(NamedTuple):
    table: int
    score: TableScore
    #: The id of the line that these totals correct, or None for a new line.
    line_id: int | None = None


def add_totals(actor: Actor, match: Match, table: int, score: TableScore, later: Later | None = None) -> CardLine:
    """Add to a table's card the games that the same players played there, as totals."""
    with _changing(actor, match, later) as cards:
        return _write(actor, cards, _new_line(cards, table, timezone.now(), is_total=True), score)


def add_game(
    actor: Actor,
    match: Match,
    table: int,
    score: TableScore,
    finished_at: datetime | None = None,
    later: Later | None = None,
) -> CardLine:
    """Add one game, or a hang jack, to a table's card. It takes its place in the finishing order by its time."""
    if finished_at and finished_at > timezone.now():
        raise Invalid("That time has not come yet.", "finished_at")
    with _changing(actor, match, later) as cards:
        return _write(actor, cards, _new_line(cards, table, finished_at or timezone.now(), is_total=False), score)


def correct_line(
    actor: Actor, match: Match, line_id: int, score: TableScore, later: Later | None = None, seen: str | None = None
) -> None:
    with _changing(actor, match, later) as cards:
        line = find_line(cards, line_id)
        require_unchanged(seen, line_fingerprint(line), "This line")
        _write(actor, cards, line, score)


def remove_line(actor: Actor, match: Match, line_id: int, later: Later | None = None, seen: str | None = None) -> None:
    with _changing(actor, match, later) as cards:
        line = find_line(cards, line_id)
        require_unchanged(seen, line_fingerprint(line), "This line")
        _remove(actor, cards, line)


def set_totals(
    actor: Actor,
    match: Match,
    totals: Sequence[TableTotals],
    replacing: Collection[int] = (),
    later: Later | None = None,
    seen: str | None = None,
) -> None:
    """Make these the match's only lines of totals, in one step. The tables in `replacing` also lose their games."""
    with _changing(actor, match, later) as cards:
        require_unchanged(seen, totals_fingerprint(cards), "The cards")
        kept, now = {row.line_id for row in totals}, timezone.now()
        for line in cards.lines:
            if line.pk not in kept if line.is_total else line.table in replacing:
                _remove(actor, cards, line)
        for index, (table, score, line_id) in enumerate(totals):
            line = find_line(cards, line_id) if line_id else _new_line(cards, table, now, is_total=True)
            try:
                _write(actor, cards, line, score)
            except Invalid as refusal:
                refusal.extra["index"] = index
                raise


def add_marked(actor: Actor, match: Match, marked: Sequence[tuple[CardLine, TableScore]]) -> None:
    """Save the new lines that a phone has sent. The caller holds the club's lock, and has validated them.

    They record games that were played, so they are never refused. If they cannot count as they are, for example because
    the match has its result by now, they are held for a scorer.
    """
    before = load_cards(match)
    for line, score in marked:
        line.held = True
        lines.store_line(line, score)
    # Only a scorer can say whether a game finished before time was called.
    if before.rule.kind != "timed" or match.is_open:
        try:
            with transaction.atomic():
                CardLine.objects.filter(pk__in=[line.pk for line, _ in marked]).update(held=False)
                settle(actor, before)
        except (Conflict, Invalid):
            return


def answer_held(actor: User, match: Match, count: bool, later: Later | None = None, seen: str | None = None) -> None:
    """Count, or else discard, the lines that are held for a scorer."""
    require(actor, match.stage.competition.club, Power.SCORE)
    with _changing(actor, match, later) as cards:
        if not cards.held:
            raise Conflict("No game is waiting to be counted.")
        require_unchanged(seen, cards_fingerprint(cards), "The cards")
        for line in cards.held:
            if count:
                CardLine.objects.filter(pk=line.pk).update(held=False)
                _log(actor, cards, "Counted a late line of", after=lines.describe_line(cards, line, mention))
            else:
                _remove(actor, cards, line)


def submit_cards(actor: Actor, match: Match, later: Later | None = None, seen: str | None = None) -> None:
    """Submit the cards' score, as the result if the actor is a scorer, and otherwise as a captain's report."""
    pairs.require_card_keeper(actor, match)
    with lock_and_process_results(match.stage.competition.club):
        cards = load_cards(match := reload_match(match))
        require_unchanged(seen, score_fingerprint(cards), "The score")
        if not cards.is_complete:
            raise Conflict(f"The cards do not decide the match yet: {cards.headline}.")
        if isinstance(actor, User) and pairs.is_scorer(actor, match):
            entry.enter_result(actor, match, cards.score, later=later)
        else:
            reports.report_score(actor, match, cards.score)


def rate_stopped_match(actor: User, match: Match, seen: str | None = None) -> None:
    """Rate the games on the cards of a match that was stopped. They become results that count for no match."""
    competition = match.stage.competition
    require(actor, competition.club, Power.SCORE)
    with lock_and_process_results(competition.club):
        cards = load_cards(match := reload_match(match))
        if not (cards.is_stopped and any(cards.games)):
            raise Conflict("Only a match that was stopped has games that are left unrated.")
        require_unchanged(seen, cards_fingerprint(cards), "The cards")
        played_at = cards.counted[-1].finished_at
        for sides in split_by_table(cards, cards.score, []):
            rated = competition.rated and all(len(side.line_up) == side_size(competition) for side in sides)
            # No attempt is numbered 0, so these games stay out of the match even if it is reopened.
            result = Result(club=competition.club, match=match, attempt=0, played_at=played_at, entered_by=actor)
            result.rated = rated
            store_result(result, sides)
        match.card_lines.filter(attempt=match.attempt).delete()
        _log(actor, cards, "Rated the games on", after=cards.score.in_words(match))


def find_line(cards: MatchCards, line_id: int) -> CardLine:
    if line := next((line for line in cards.lines if line.pk == line_id), None):
        return line
    raise NotFound("That line is no longer on this match’s cards.")


def allowed_players(cards: MatchCards) -> list[dict[int, Player]]:
    """Return, for each side, the players whom its cards may name: its recent squad, and anyone already on them."""
    squads = eligibility.eligible_players(cards.match)
    for line in cards.lines:
        for squad, players in zip(squads, line.line_ups, strict=True):
            squad |= {player.pk: player for player in players}
    return squads


def line_fingerprint(line: CardLine) -> str:
    return fingerprint(line.games, line.hang_jacks, line.points, line.line_up_ids)


def totals_fingerprint(cards: MatchCards) -> str:
    """Return a text that changes with the lines of totals, and when a table first marks a game."""
    totals = [(line.pk, line_fingerprint(line)) for line in cards.lines if line.is_total]
    return fingerprint(cards.match.attempt, totals, {line.table for line in cards.lines if not line.is_total})


def score_fingerprint(cards: MatchCards) -> str:
    return fingerprint(cards.match.attempt, cards.games)


def cards_fingerprint(cards: MatchCards) -> str:
    return fingerprint([(line.pk, line.held, line_fingerprint(line)) for line in cards.lines])


@contextmanager
def _changing(actor: Actor, match: Match, later: Later | None) -> Iterator[MatchCards]:
    """Yield the match's cards under the club's lock, and afterwards settle whatever the block has changed in them."""
    pairs.require_card_keeper(actor, match)
    with lock_and_process_results(match.stage.competition.club):
        pairs.require_card_keeper(actor, match := reload_match(match))
        # The block changes the lines that it is given, so the comparison needs a copy of its own.
        before = load_cards(match)
        yield load_cards(match)
        settle(actor, before, later)


def _new_line(cards: MatchCards, table: int, finished_at: datetime, *, is_total: bool) -> CardLine:
    lines.require_table(cards.competition, table)
    entry.require_playable(cards.match)
    if cards.is_stopped:
        raise Conflict("This match was not played out, so its cards take no more games.")
    if len(cards.lines) >= lines.MAX_LINES:
        raise Conflict("This match’s cards are full.")
    match = cards.match
    return CardLine(match=match, attempt=match.attempt, table=table, finished_at=finished_at, is_total=is_total)


def _write(actor: Actor, cards: MatchCards, line: CardLine, score: TableScore) -> CardLine:
    if line.pk and lines.is_unchanged(line, score):
        return line
    match, squads = cards.match, allowed_players(cards)
    _require_own_to_change(actor, match, line)
    lines.validate_line(match, score, line.is_total, squads)
    if score.line_ups:
        pairs.check_eligible(actor, match, score.line_ups, squads)
    before = lines.describe_line(cards, line, mention) if line.pk else ""
    line.by_scorer = pairs.is_scorer(actor, match)
    lines.store_line(line, score)
    line = CardLine.objects.prefetch_related("players__player").get(pk=line.pk)
    _log(actor, cards, "Corrected" if before else "Added to", before, lines.describe_line(cards, line, mention))
    return line


def _remove(actor: Actor, cards: MatchCards, line: CardLine) -> None:
    _require_own_to_change(actor, cards.match, line)
    _log(actor, cards, "Removed a line from", lines.describe_line(cards, line, mention))
    CardLine.objects.filter(pk=line.pk).delete()


def _require_own_to_change(actor: Actor, match: Match, line: CardLine) -> None:
    if line.by_scorer and not pairs.is_scorer(actor, match):
        raise Conflict("A scorer entered that, so only a scorer can change it.")


def _log(actor: Actor, cards: MatchCards, verb: str, before: str = "", after: str = "") -> None:
    by_link = f", by the private link of {mention(actor)}" if isinstance(actor, Player) else ""
    summary, user = f"{verb} the cards of {mention(cards.match)}{by_link}", actor if isinstance(actor, User) else None
    audit(cards.competition.club, user, "cards.changed", cards.match, summary, before, after)
