"""These views replay a finished game. They show every card, so they answer 404 for a game that is still in play."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

import engine
from games.counter_games import build_card_guide
from games.duplicate import secrecy
from games.duplicate.scores import deal_number
from games.history import records, replays
from games.models import Game
from games.play import participants
from games.play.table_state import get_known_table
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Power, find, require
from tournaments.clubs.views.rendering import absolute_url
from tournaments.models import Result


def replay(request: HttpRequest, code: str, number: int) -> HttpResponse:
    game = get_finished_game(request, code, number)
    context = game_context(game) | {
        "other_games": game.table.games.exclude(finished_at=None).exclude(pk=game.pk),
        "deal": game.table.deal_set_id and deal_number(game.table, number),
        "link": absolute_url(request, game.get_absolute_url()),
        "card_guide": build_card_guide(engine.Rules.from_dict(game.start["rules"])),
        "pace": settings.PACE,
    }
    return render(request, "games/replay.html", context)


def hand_steps(request: HttpRequest, code: str, number: int, hand: int) -> HttpResponse:
    game = get_finished_game(request, code, number)
    return JsonResponse({"steps": replays.reveal_hand(game, hand), "deal": replays.reveal_deal(game, hand)})


def download_record(request: HttpRequest, code: str, number: int) -> HttpResponse:
    game = get_finished_game(request, code, number)
    names, file_name = replays.player_names(game), f"all-fours-{code}-{number}.json"
    about = {"players": names, "winner": game.winner, "ending": game.ending, "at": game.finished_at}
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return JsonResponse(records.build_record(game) | {"table": about}, headers=headers)


def result_replay(request: HttpRequest, result_id: int) -> HttpResponse:
    require(current_user(request), find(Result.objects.all(), pk=result_id).club, Power.SEE)
    return redirect(find(Game.objects.all(), result=result_id))


def get_finished_game(request: HttpRequest, code: str, number: int) -> Game:
    person = participants.from_request(request)
    table = get_known_table(person, code)
    if table.deal_set_id:
        secrecy.require_deal(table, person, deal_number(table, number))
    return find(table.games.exclude(finished_at=None), number=number)


def game_context(game: Game) -> dict[str, Any]:
    """Return the template context that a game's replay and its review share."""
    names, final = replays.player_names(game), engine.replay(records.build_record(game))
    return {
        "game": game,
        "table": game.table,
        "preset": engine.PRESETS[game.table.preset],
        "names": names,
        "verdict": replays.describe_outcome(game, names, final),
        "hands": range(1, len(final.hands) + 1),
    }
