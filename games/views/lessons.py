"""These views start a lesson, one of its hands afresh, or the game that follows it. A guest may use them all."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import Invalid
from games.lessons import tables
from games.lessons.catalogue import LESSONS
from games.lessons.scripts import Lesson
from games.models import Seat, Table
from games.play import participants
from games.views.admission import admit_person, origin_of, require_host, spend_rate_limit


def learn(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        context = {"lessons": LESSONS.values(), "may_host": participants.from_request(request).may_host}
        return render(request, "games/lessons/index.html", context)
    lesson = _chosen_lesson(request)
    require_host(request)
    return redirect(tables.start_lesson(admit_person(request), lesson, origin_of(request)))


@require_POST
def restart_hand(request: HttpRequest) -> HttpResponse:
    person = participants.from_request(request)
    own = Table.objects.filter(is_lesson=True, pk__in=Seat.objects.filter(person.rows).values("table"))
    code = request.POST.get("table", "")
    if not (table := code.isalnum() and own.filter(code=code).first()):
        raise Invalid("You are not taking that lesson.")
    spend_rate_limit(request)
    return redirect(tables.restart_hand(table.pk, person, origin_of(request)))


@require_POST
def first_game(request: HttpRequest) -> HttpResponse:
    lesson = _chosen_lesson(request)
    require_host(request)
    return redirect(tables.start_first_game(admit_person(request), lesson, origin_of(request)))


def _chosen_lesson(request: HttpRequest) -> Lesson:
    if lesson := LESSONS.get(request.POST.get("preset", "all-fours")):
        return lesson
    raise Invalid("There is no lesson in that game.")
