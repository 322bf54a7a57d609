"""Drafting, adjusting and publishing a draw or a round; typing in fixtures; ending a stage."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from tournaments.clubs.permissions import Power
from tournaments.clubs.rendering import club_page
from tournaments.competitions import advancement, course, draws, setup
from tournaments.competitions.entry_forms import FixtureForm, SwapForm
from tournaments.competitions.matches import open_match
from tournaments.competitions.next_round import DeadEnd
from tournaments.competitions.pages import view_of
from tournaments.competitions.questions import asks_about_later, later_of
from tournaments.errors import Conflict
from tournaments.models import Competition, Entry
from tournaments.web.forms import SignedInRequest, posted, showing_refusals


@login_required
@require_POST
def make_draft(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id)
    try:
        draws.make_draft(request.user, competition, rematches="rematches" in request.POST)
    except DeadEnd as dead_end:
        context = {"competition": competition, "rematches": dead_end.rematches}
        return club_page(request, access, "competitions/dead_end.html", **context)
    return redirect("draft", competition_id)


@login_required
def draft(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    if competition.draft is None:
        return redirect(competition)
    form = SwapForm(posted(request), _in_play(competition))
    if form.is_valid():
        with showing_refusals(form):
            draws.swap(request.user, competition, form.cleaned_data["one"].pk, form.cleaned_data["other"].pk)
            return redirect(request.get_full_path())
    context = view_of(request, draws.preview(request.user, competition))
    return club_page(
        request,
        access,
        "competitions/draft.html",
        **context | {"tabs": [tab for tab in context["tabs"] if tab.key not in ("entries", "places", "cross-table")]},
        competition=competition,
        form=form,
        is_draft=True,
        without_accounts=access.club.players.filter(entries__competition=competition, user=None, bot=""),
    )


@login_required
@require_POST
def publish(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    if competition.draft is None:
        raise Conflict("That draft has been published already, or an entry or a result has changed since it was made.")
    if competition.state == Competition.State.DRAFT:
        draws.start(request.user, competition)
    else:
        draws.pair_round(request.user, competition, competition.draft["round"])
    return redirect(competition.url_for_officials())


@login_required
def add_fixture(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    setup.require_drawn(competition)
    stage, entries = competition.stages.get(number=1), _in_play(competition)
    number = max(1, advancement.rounds_made(stage))
    full = stage.matches.filter(round=number).count() >= len(entries) // 2
    with timezone.override(access.club.time_zone):
        form = FixtureForm(posted(request), entries, number + full)
        if form.is_valid():
            with showing_refusals(form):
                chosen = form.cleaned_data
                sides = [entry for entry in (chosen["home"], chosen["entries"]) if entry]
                course.add_fixture(
                    request.user, competition, chosen["round"], [e.pk for e in sides], chosen["starts_at"]
                )
                messages.success(request, f"Added {' v '.join(map(str, sides))} to round {chosen['round']}.")
                return redirect("add-fixture", competition_id)
    context = {"competition": competition, "title": "Add a fixture", "submit": "Add it"}
    return club_page(request, access, "competitions/simple_form.html", form=form, **context)


@login_required
@require_POST
def remove_fixture(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, match = open_match(request.user, match_id)
    course.remove_fixture(request.user, match)
    return redirect(match.stage.competition)


@login_required
@require_POST
@asks_about_later
def end_stage(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = setup.open_competition(request.user, competition_id)
    if "reopen" in request.POST:
        course.reopen_stage(request.user, competition, later_of(request))
    else:
        course.end_stage(request.user, competition)
    return redirect(competition)


def _in_play(competition: Competition) -> list[Entry]:
    entries = competition.entries.filter(waiting=False, withdrew_in=None).prefetch_related("players")
    return sorted(entries, key=lambda entry: entry.name.casefold())
