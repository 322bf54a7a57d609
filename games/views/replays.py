"""A finished game. Everything here shows every card, so none of it answers for a game still in play."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

import engine
from games.history import records, replays
from games.models import Game
from games.play import participants
from games.play.table_state import get_visible_table
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Power, find, require
from tournaments.clubs.views.rendering import absolute_url
from tournaments.models import Result


def replay(request: HttpRequest, code: str, number: int) -> HttpResponse:
    game = finished_game(request, code, number)
    names, played = replays.player_names(game), engine.replay(records.build_record(game))
    context = {
        "game": game,
        "table": game.table,
        "preset": engine.PRESETS[game.table.preset],
        "verdict": replays.describe_outcome(game, names, played),
        "hands": range(1, len(played.hands) + 1),
        "others": game.table.games.exclude(winner=None).exclude(pk=game.pk),
        "link": absolute_url(request, game.get_absolute_url()),
        "pace": settings.PACE,
    }
    return render(request, "games/replay.html", context)


def hand(request: HttpRequest, code: str, number: int, hand: int) -> HttpResponse:
    return JsonResponse({"steps": replays.reveal_hand(finished_game(request, code, number), hand)})


def record(request: HttpRequest, code: str, number: int) -> HttpResponse:
    game = finished_game(request, code, number)
    about = {
        "players": replays.player_names(game),
        "winner": game.winner,
        "ending": game.ending,
        "at": game.finished_at,
    }
    disposition = f'attachment; filename="all-fours-{code}-{number}.json"'
    return JsonResponse(records.build_record(game) | {"table": about}, headers={"Content-Disposition": disposition})


def of_result(request: HttpRequest, result_id: int) -> HttpResponse:
    require(current_user(request), find(Result.objects.all(), pk=result_id).club, Power.SEE)
    return redirect(find(Game.objects.all(), result=result_id))


def finished_game(request: HttpRequest, code: str, number: int) -> Game:
    return find(get_visible_table(participants.from_request(request), code).games.exclude(winner=None), number=number)
