"""A match's scorepad. A phone sends its taps, as often as it needs to; each counts once."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from engine.commentary import TITLES
from engine.scorepad import Count, Point, Scorepad
from tournaments.clubs.changes import changing
from tournaments.clubs.permissions import Actor, Power, require_actor
from tournaments.competitions.matches import fresh
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.models import Match, Pad
from tournaments.results import reports, scores
from tournaments.results.score import GameScore, Score, dashed
from tournaments.web.api import Body

MAX_TAPS = 5000
_TapId = Annotated[str, Field(pattern=r"^[\w-]{1,40}$")]


class Tap(Body):
    """Exactly one of `point`, `count` and `undo`, which names the tap to take back."""

    id: _TapId
    phone: _TapId | None = None
    #: The last entry that the phone was showing. Two phones that count one hand would otherwise count it twice.
    after: _TapId | None = None
    point: Point | None = None
    count: Count | None = None
    undo: _TapId | None = None


_taps = TypeAdapter(Annotated[list[Tap], Field(max_length=500)])


class Reckoning:
    """What a match's taps come to."""

    def __init__(self, match: Match, taps: Sequence[dict[str, Any]] = ()) -> None:
        self.match, self.competition = match, match.stage.competition
        #: The entries that stand, each with the pad as it left it.
        self.steps: list[tuple[Tap, Scorepad]] = []
        for tap in taps:
            self.take(Tap.model_validate(tap))

    @property
    def pad(self) -> Scorepad:
        return self.steps[-1][1] if self.steps else Scorepad.blank(self.competition.game_rules)

    @property
    def games_won(self) -> list[int]:
        return [sum(game.winner == side for game in self.pad.games) for side in range(self.pad.rules.sides)]

    @property
    def is_over(self) -> bool:
        """A timed match is over only when somebody says so."""
        rule = self.competition.match_rule
        return rule.kind != "timed" and rule.is_over(self.games_won, may_draw=not self.match.stage.is_knockout)

    @property
    def scores(self) -> tuple[int, ...]:
        return self.pad.games[-1].scores if self.is_over else self.pad.scores

    def take(self, tap: Tap) -> None:
        if sum(each is not None for each in (tap.point, tap.count, tap.undo)) != 1:
            raise ValueError("A tap is a point, a count or an undo.")
        last = self.steps[-1][0] if self.steps else None
        if entry := tap.point or tap.count:
            if last and last.phone != tap.phone and last.id != tap.after:
                raise ValueError("Another phone got in first. Check the list below before you enter it again.")
            if self.is_over:
                raise ValueError("The match is over. Undo the last entry if that is wrong.")
            self.steps.append((tap, self.pad.enter(entry)))
        elif last and last.id == tap.undo:
            self.steps.pop()
        else:
            raise ValueError("That was not undone, because it is not the last entry.")

    def as_sent(self) -> dict[str, Any]:
        names, lines, games = [str(side) for side in self.match.sides.all()], [], 0
        for tap, pad in self.steps:
            won = pad.games[games:]
            call = won and f"Game {len(pad.games)} to {names[won[0].winner]}, {dashed(won[0].scores)}"
            lines.append({"id": tap.id, "phone": tap.phone, "text": _in_words(tap, pad, names), "call": call or None})
            games = len(pad.games)
        timed = self.competition.match_kind == "timed"
        return {
            "scores": self.scores,
            "games": self.games_won,
            "lines": lines,
            "over": self.is_over,
            "reported": self.match.state in (Match.State.REPORTED, Match.State.DISPUTED),
            "may_submit": self.is_over or (timed and games > 0),
            "open": self.match.state in (Match.State.READY, Match.State.REPORTED, Match.State.DISPUTED),
        }


def _in_words(tap: Tap, pad: Scorepad, names: Sequence[str]) -> str:
    taken: dict[int, list[str]] = {}
    if tap.count and tap.count.bidder is not None:
        taken[tap.count.bidder] = [f"bid {tap.count.bid}"]
    for each in pad.added:
        taken.setdefault(each.side, []).append(f"{TITLES[each.kind]} {each.points:+}".replace(" -", " −"))
    return "; ".join(f"{names[side]}: {', '.join(words)}" for side, words in taken.items()) or "No score"


def reckoning(match: Match) -> Reckoning:
    pad = match.pads.filter(attempt=match.attempt).first()
    return Reckoning(match, pad.taps if pad else ())


def check_keeper(actor: Actor, match: Match) -> bool:
    """Gives whether they are a scorer, whose result stands at once."""
    scoring = require_actor(actor, match.stage.competition.club).has(Power.SCORE)
    if not (scoring or reports.side_of(actor, match)):
        raise Forbidden("Only this match’s players, or a scorer, can keep its score.")
    if match.online or not all(side.entry for side in match.sides.all()):
        raise Conflict("A scorepad is for a match with real cards, once its sides are known.")
    return scoring


def send(actor: Actor, match: Match, attempt: int, body: bytes) -> dict[str, Any]:
    """Gives the pad as it then stands, with the reason for each tap that was refused."""
    check_keeper(actor, match)
    try:
        taps = _taps.validate_json(body)
    except ValidationError as error:
        raise Invalid("Those are not a scorepad’s taps.") from error
    if not taps:
        return reckoning(match).as_sent() | {"refused": []}
    with changing(match.stage.competition.club):
        match = fresh(match)
        check_keeper(actor, match)
        if attempt != match.attempt or not match.is_open:
            raise Conflict("This match has a result, or has been started again.")
        pad, _ = Pad.objects.get_or_create(match=match, attempt=attempt)
        state, refused, seen = Reckoning(match, pad.taps), [], {tap["id"] for tap in pad.taps}
        for tap in taps[: MAX_TAPS - len(pad.taps)]:
            try:
                if tap.id not in seen:
                    state.take(tap)
                    pad.taps.append(tap.model_dump(exclude_none=True))
                    seen.add(tap.id)
            except ValueError as error:
                refused.append(str(error))
        pad.save()
    return state.as_sent() | {"refused": list(dict.fromkeys(refused))}


def submit(actor: Actor, match: Match) -> None:
    """A scorer's stands at once, and a player's is their side's report."""
    scoring, games = check_keeper(actor, match), reckoning(match).pad.games
    if not games:
        raise Conflict("No game has been finished on this scorepad.")
    score = Score(by_game=[GameScore(points=list(game.scores), hang_jacks=list(game.hang_jacks)) for game in games])
    user = require_actor(actor, match.stage.competition.club).user
    if scoring and user and match.is_open:
        scores.enter_result(user, match, score, seen=scores.fingerprint(match))
    else:
        reports.report(actor, match, score)


def live_scores(matches: Sequence[Match]) -> dict[int, Reckoning]:
    by_id, found = {match.pk: match for match in matches}, {}
    for pad in Pad.objects.filter(match__in=by_id):
        if pad.attempt == by_id[pad.match_id].attempt and pad.taps:
            found[pad.match_id] = Reckoning(by_id[pad.match_id], pad.taps)
    return found
