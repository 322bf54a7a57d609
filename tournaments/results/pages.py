"""A match, and giving its result. A scorer's stands at once; a player's is a report."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournaments.clubs.permissions import Access, Power, acts_for, find
from tournaments.clubs.rendering import club_page
from tournaments.competitions import matches, teams
from tournaments.competitions.consequences import Later
from tournaments.competitions.interruptions import asks_before_interrupting, interrupting
from tournaments.competitions.questions import ask, asks_about_later, later_of
from tournaments.competitions.sheet import group_name
from tournaments.errors import Forbidden
from tournaments.live_play import live_play
from tournaments.models import Club, Match, Result, User
from tournaments.results import friendlies, reports, scores
from tournaments.results.chances import chances
from tournaments.results.forms import AbsenceForm, GamesForm, ScoreForm, TotalsForm
from tournaments.results.preview import preview
from tournaments.web.forms import SignedInRequest, posted, showing_refusals, visitor


@asks_about_later
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    user = visitor(request)
    access, shown = matches.open_match(user, match_id, Power.PLAY if request.method == "POST" else Power.SEE)
    about_absence = request.POST.get("about") == "absence"
    totals = TotalsForm(None if about_absence else posted(request), shown)
    absence = AbsenceForm(request.POST if about_absence else None, shown)
    if user and (response := _submit(request, user, access, shown, absence if about_absence else totals)):
        return response

    competition, sides, own = shown.stage.competition, shown.sides.all(), reports.side_of(user, shown)
    said = [(each, reports.score_of(each)) for each in shown.reports.all()]
    reported = [
        (sides[each.position], each, score.verdict(shown), score.in_words(shown, winner_first=True), score.card(shown))
        for each, score in said
    ]
    line_ups = [
        (side, teams.line_ups(competition, side), access.has(Power.SCORE) or acts_for(user, side.entry))
        for side in sides
        if side.entry and side.entry.team_id
    ]
    return club_page(
        request,
        access,
        "results/match.html",
        match=shown,
        competition=competition,
        chances=chances(shown),
        group=group_name(shown.group) if competition.options.groups > 1 and shown.stage.number == 1 else "",
        results=shown.results.filter(status=Result.Status.STANDS).prefetch_related(
            "sides__line_up", "rating_changes__player"
        ),
        tables=[link for link in live_play().match_links(user, competition) if link.match_id == shown.pk],
        form=totals if _may_give_score(access, shown) else None,
        absence=absence,
        seen=totals.seen,
        reports=reported,
        own_side=own,
        draw_stands=shown.feeds.filter(pinned=True).exists() or shown.stage.feeds.filter(pinned=True).exists(),
        line_ups=line_ups,
        without_accounts=[each for side in sides for each in side.players if not (each.user_id or each.bot)],
        history=access.club.audit_entries.filter(
            subject_type=Match._meta.label_lower, subject_id=shown.pk
        ).select_related("actor")[:20],
    )


@login_required
@asks_about_later
def game_by_game(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, shown = matches.open_match(request.user, match_id, Power.PLAY)
    if not _may_give_score(access, shown):
        raise Forbidden("You cannot give this match's score as things stand.")
    # A side's own card is reopened to mend it, and the other side's to differ from it.
    own = reports.side_of(request.user, shown)
    sent = sorted(shown.reports.all(), key=lambda each: own is None or each.position != own.position)
    form = GamesForm(
        posted(request), shown, next(filter(None, (reports.score_of(each).by_game for each in sent)), None)
    )
    if "more" not in request.POST and (response := _submit(request, request.user, access, shown, form)):
        return response
    context = {"match": shown, "competition": shown.stage.competition}
    return club_page(request, access, "results/games.html", form=form, **context)


@login_required
@require_POST
def confirm(request: SignedInRequest, match_id: int, entry_id: int) -> HttpResponse:
    access, shown = matches.open_match(request.user, match_id)
    reports.confirm(request.user, shown, entry_id, request.POST.get("seen"))
    messages.success(request, "The result is confirmed.")
    competition = shown.stage.competition
    return redirect(competition.url_for_officials() if access.has(Power.SCORE) else competition)


@login_required
@require_POST
def withdraw_report(request: SignedInRequest, match_id: int, entry_id: int) -> HttpResponse:
    _, shown = matches.open_match(request.user, match_id)
    reports.withdraw(request.user, shown, entry_id, request.POST.get("seen"))
    messages.success(request, "The report is withdrawn.")
    return redirect(shown)


@login_required
@require_POST
@asks_about_later
def clear_result(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, shown = matches.open_match(request.user, match_id, Power.SCORE)

    def change(later: Later | None) -> None:
        scores.clear_result(request.user, shown, later=later, seen=request.POST.get("seen"))

    return _previewed(request, request.user, access, shown, change) or redirect(shown)


@login_required
@require_POST
def clear_voided(request: SignedInRequest, result_id: int) -> HttpResponse:
    friendlies.clear_friendly(request.user, result_id)
    return redirect("results", find(Club.objects.all(), results__pk=result_id).slug)


@login_required
@require_POST
def redraw(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, shown = matches.open_match(request.user, match_id)
    scores.redraw(request.user, shown, request.POST.get("seen"))
    return redirect(shown.stage.competition)


@login_required
@require_POST
@asks_before_interrupting
def move_match(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, shown = matches.open_match(request.user, match_id)
    matches.play_online(request.user, shown, request.POST.get("to") == "online", interrupt=interrupting(request))
    return redirect(shown)


def _may_give_score(access: Access, shown: Match) -> bool:
    if shown.state == Match.State.VOID or not all(side.entry for side in shown.sides.all()):
        return False
    return access.has(Power.SCORE) or (shown.is_open and reports.side_of(access.user, shown) is not None)


def _submit(request: HttpRequest, user: User, access: Access, shown: Match, form: ScoreForm) -> HttpResponse | None:
    """None if the form must be shown, whether for the first time or again with its errors."""

    def change(later: Later | None) -> None:
        scores.enter_result(user, shown, form.score(), later=later, seen=form.sent_seen)

    if not form.is_valid():
        return None
    with showing_refusals(form):
        if not access.has(Power.SCORE):
            reports.report(user, shown, form.score(), form.sent_seen)
            return redirect(shown)
        if shown.state != Match.State.DONE:
            change(later_of(request))
        elif question := _previewed(request, user, access, shown, change):
            return question
        messages.success(request, "The result is saved.")
        return redirect(shown.stage.competition.url_for_officials())
    return None


def _previewed(
    request: HttpRequest, user: User, access: Access, shown: Match, change: Callable[[Later | None], None]
) -> HttpResponse | None:
    """Make a change once its preview has been seen. Until then, gives the page that shows it."""
    if "previewed" in request.POST:
        change(later_of(request))
        return None
    changes = preview(user, shown.stage.competition, change)
    return ask(request, access, changes.affected, shown.get_absolute_url(), preview=changes)
