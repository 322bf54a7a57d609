from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

import engine
from games import casual, records, seating
from games.forms import TableForm
from games.sitting import load, open_table
from tournaments.clubs.changes import announce
from tournaments.clubs.permissions import Power, find, open_club
from tournaments.clubs.rendering import absolute_url
from tournaments.web.forms import SignedInRequest, posted, showing_refusals, visitor
from tournaments.web.house_rules import differences


@login_required
def new_table(request: SignedInRequest, slug: str | None = None) -> HttpResponse:
    access = open_club(request.user, slug, Power.PLAY) if slug else None
    club = access.club if access else None
    form = TableForm(posted(request), request.GET, request.user, club)
    if form.is_valid():
        with showing_refusals(form):
            rated = form.cleaned_data.get("rated", False)
            return redirect(
                casual.host_table(request.user, form.rules.name, form.game_rules(), form.guests(), club, rated)
            )
    return render(request, "games/new_table.html", {"form": form, "club": club, "access": access})


def table(request: HttpRequest, code: str) -> HttpResponse:
    """The page holds no cards. They come over the socket."""
    user = visitor(request)
    sitting = load(open_table(user, code))
    shown = sitting.table
    context = {
        "table": shown,
        "competition": shown.match.stage.competition if shown.match else None,
        "preset": engine.PRESETS[shown.preset],
        "house_rules": differences(shown.preset, sitting.game.rules),
        "link": absolute_url(request, shown.get_absolute_url()),
        "is_host": user is not None and shown.host_id == user.pk,
        "may_end_any": seating.may_end_any(shown, user),
        "finished": shown.games.exclude(winner=None),
        "again": reverse("new-table", args=[shown.club.slug] if shown.club else [], query={"preset": shown.preset}),
        "pace": settings.PACE,
    }
    return render(request, "games/table.html", context)


@login_required
@require_POST
def end_table(request: SignedInRequest, code: str) -> HttpResponse:
    shown = open_table(request.user, code)
    seating.end_table(shown.pk, request.user)
    if shown.club_id:
        announce(shown.club_id)
    return redirect("home")


def game_record(request: HttpRequest, code: str, number: int) -> HttpResponse:
    game = find(open_table(visitor(request), code).games.exclude(winner=None), number=number)
    disposition = f'attachment; filename="all-fours-{code}-{number}.json"'
    return JsonResponse(records.record_of(game), headers={"Content-Disposition": disposition})
