"""Stores what each seat gave up in a reviewed game, and reads players' accuracy from those rows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber
from django.urls import reverse

import engine
from engine.bots import coach
from engine.bots.coach import accuracy
from engine.bots.coach.accuracy import Accuracy, Tally
from games.models import Controller, Game, SeatAccuracy
from tournaments.models import Player, Pool, Result


class AccuracyReport(NamedTuple):
    overall: Accuracy
    trend: accuracy.Trend | None
    parts: list[accuracy.Part]


def rated_games() -> QuerySet[Game]:
    """Return the games that can count. They had no hints and no change of seat, and their deals are no secret."""
    return Game.objects.filter(result__rated=True, table__deal_set=None)


@transaction.atomic
def count_game(game: Game, costs: Sequence[coach.Decision]) -> None:
    """Add a reviewed game to its players' accuracy, if it is rated. A repeat changes nothing."""
    is_first = Game.objects.filter(pk=game.pk, awaits_accuracy=True).update(awaits_accuracy=False)
    if not (is_first and rated_games().filter(pk=game.pk).exists()):
        return
    hands = _makers_by_hand(game)
    pool = Pool.PAIRS if engine.replay(game.start).rules.partnerships else Pool.SINGLES
    for outing in game.outings.exclude(player=None):
        stand_ins = (Controller.CLOCK,) if outing.bot else (Controller.CLOCK, Controller.BOT)
        own = [
            each for each in costs if each.seat == outing.number and hands[each.hand - 1][each.step] not in stand_ins
        ]
        if own:
            total, by_kind = accuracy.tally(own), accuracy.tally_by_kind(own)
            SeatAccuracy.objects.create(outing=outing, pool=pool, by_kind=by_kind, **total._asdict())


def load_accuracies(player_ids: Collection[int], pool: str, before: datetime | None = None) -> dict[int, Accuracy]:
    """Return the accuracy of each of these players who has one, by id, from the games played before a given time."""
    games = defaultdict(list)
    for player_id, *total in _recent_rows(player_ids, pool, before).values_list("outing__player", *Tally._fields):
        games[player_id].append(Tally(*total))
    return {player_id: accuracy.measure(tallies) for player_id, tallies in games.items()}


def report_accuracy(player: Player, pool: str) -> AccuracyReport | None:
    if not (rows := list(_recent_rows([player.pk], pool))):
        return None
    games = [Tally(row.decisions, row.cost, row.squares) for row in rows]
    by_kind = [{kind: Tally(*total) for kind, total in row.by_kind.items()} for row in rows]
    return AccuracyReport(accuracy.measure(games), accuracy.find_trend(games), accuracy.break_down(by_kind))


def link_to_accuracies(game: Game) -> dict[int, str]:
    """Return the address of each player's accuracy that this game counts in, by seat."""
    rows = SeatAccuracy.objects.filter(outing__game=game, outing__game__result__status=Result.Status.STANDS)
    return {
        seat: reverse("players:detail", args=[player_id], query={"pool": pool}, fragment="accuracy")
        for seat, player_id, pool in rows.values_list("outing__number", "outing__player", "pool")
        if player_id
    }


def export_accuracy(player: Player) -> list[dict[str, object]]:
    rows = SeatAccuracy.objects.filter(outing__player=player).select_related("outing__game").order_by("outing")
    return [
        {"result": row.outing.game.result_id, "pool": row.pool, "decisions": row.decisions, "given_up": row.cost}
        for row in rows
    ]


def _makers_by_hand(game: Game) -> list[list[str]]:
    """Return the `made_by` of each action, in a list for each hand."""
    hands: list[list[str]] = []
    for seat, made_by in game.moves.values_list("seat", "made_by"):
        if seat is None:
            hands.append([])
        else:
            hands[-1].append(made_by)
    return hands


def _recent_rows(player_ids: Collection[int], pool: str, before: datetime | None = None) -> QuerySet[SeatAccuracy]:
    """Return the rows of each player's latest games whose results stand, oldest first."""
    rows = SeatAccuracy.objects.filter(
        outing__player__in=player_ids, pool=pool, outing__game__result__status=Result.Status.STANDS
    )
    if before:
        rows = rows.filter(outing__game__result__played_at__lt=before)
    numbered = rows.annotate(ago=Window(RowNumber(), "outing__player", "-outing_id"))
    return numbered.filter(ago__lte=accuracy.RECENT_GAMES).order_by("outing_id")
