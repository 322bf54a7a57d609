"""A match, and giving its result. A scorer's stands at once; a player's is a report."""

from collections.abc import Callable
from typing import NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Forbidden
from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Access, Power, acts_for
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries import team_line_ups
from tournaments.competitions.matches import match_queries, online_matches
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.snapshots import group_name
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.competitions.views.later_question import asks_about_later, posted_later, render_question
from tournaments.live_play import live_play
from tournaments.models import Competition, Match, Player, Result, Side, User
from tournaments.results import cards, entry, reports
from tournaments.results.forms.matches import AbsenceForm, CardForm, ScoreForm, TotalsForm
from tournaments.results.match_score import Score, current_score, format_score
from tournaments.results.previews import preview_correction
from tournaments.results.win_chances import estimate_chances


class ReportSummary(NamedTuple):
    side: Side
    verdict: str
    words: str
    card: list[cards.CardGame]
    #: The card does not say who played for the team that is being asked to confirm it.
    lacks_own_players: bool


@asks_about_later
def match_detail(request: HttpRequest, match_id: int) -> HttpResponse:
    user = current_user(request)
    access, shown = match_queries.open_match(user, match_id, Power.PLAY if request.method == "POST" else Power.SEE)
    about_absence = request.POST.get("about") == "absence"
    totals = TotalsForm(None if about_absence else post_data(request), shown)
    absence = AbsenceForm(request.POST if about_absence else None, shown)
    if user and (response := _submit(request, user, access, shown, absence if about_absence else totals)):
        return response

    competition, sides, own = shown.stage.competition, shown.sides.all(), reports.find_own_side(user, shown)
    results = shown.results.filter(status=Result.Status.STANDS).prefetch_related(
        "sides__line_up", "rating_changes__player"
    )
    in_a_group = shown.group and competition.options.groups > 1 and shown.stage.number == 1
    line_ups = [
        (side, _line_ups(shown, side), access.has(Power.SCORE) or acts_for(user, side.entry))
        for side in sides
        if side.entry and side.entry.team_id
    ]
    return render_club_page(
        request,
        access,
        "tournaments/results/match.html",
        match=shown,
        competition=competition,
        chances=estimate_chances(shown),
        group=group_name(shown.group) if in_a_group else "",
        results=results,
        figures=_figures(shown),
        card_first=_leads_with_card(shown),
        tables=[link for link in live_play().match_links(user, competition) if link.match_id == shown.pk],
        form=totals if _may_give_score(access, shown) else None,
        absence=absence,
        seen=totals.seen,
        reports=_reports(shown, own),
        own_side=own,
        draw_stands=shown.feeds.filter(pinned=True).exists(),
        line_ups=line_ups,
        without_accounts=[each for side in sides for each in side.players if not (each.user_id or each.bot)],
        history=access.club.audit_entries.filter(
            subject_type=Match._meta.label_lower, subject_id=shown.pk
        ).select_related("actor")[:20],
    )


@login_required
@asks_about_later
def match_card(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, shown = match_queries.open_match(request.user, match_id, Power.PLAY)
    if not _may_give_score(access, shown):
        raise Forbidden("You cannot give this match's score as things stand.")
    form = CardForm(
        post_data(request), shown, None if access.has(Power.SCORE) else reports.find_own_side(request.user, shown)
    )
    if "more" not in request.POST and (response := _submit(request, request.user, access, shown, form)):
        return response
    context: dict[str, object] = {"match": shown, "competition": shown.stage.competition}
    context["submit"] = "Save the result" if access.has(Power.SCORE) else "Send the card"
    return render_club_page(request, access, "tournaments/results/match_card.html", form=form, **context)


@login_required
@require_POST
def confirm_report(request: SignedInRequest, match_id: int, entry_id: int) -> HttpResponse:
    access, shown = match_queries.open_match(request.user, match_id)
    reports.confirm_report(request.user, shown, entry_id, request.POST.get("seen"))
    messages.success(request, "The result is confirmed.")
    competition = shown.stage.competition
    return redirect(competition.url_for_officials() if access.has(Power.SCORE) else competition)


@login_required
@require_POST
def withdraw_report(request: SignedInRequest, match_id: int, entry_id: int) -> HttpResponse:
    access, shown = match_queries.open_match(request.user, match_id)
    reports.withdraw_report(request.user, shown, entry_id, request.POST.get("seen"))
    messages.success(request, "The report is withdrawn.")
    competition = shown.stage.competition
    at_a_desk = access.has(Power.SCORE) and hasattr(competition, "hall")
    return redirect(competition.url_for_officials() if at_a_desk else shown)


@login_required
@require_POST
@asks_about_later
def clear_result(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, shown = match_queries.open_match(request.user, match_id, Power.SCORE)

    def change(later: Later | None) -> None:
        entry.clear_result(request.user, shown, later=later, seen=request.POST.get("seen"))

    if "previewed" not in request.POST:
        return _preview_page(request, request.user, access, shown, change)
    change(posted_later(request))
    messages.success(request, "The result is cleared.")
    return redirect(shown)


@login_required
@require_POST
def redraw(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, shown = match_queries.open_match(request.user, match_id)
    entry.redraw(request.user, shown, request.POST.get("seen"))
    return redirect(shown.stage.competition)


@login_required
@require_POST
@asks_before_interrupting
def move_match(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, shown = match_queries.open_match(request.user, match_id)
    online_matches.set_online(
        request.user, shown, request.POST.get("to") == "online", interrupt=wants_interrupt(request)
    )
    return redirect(shown)


def _reports(shown: Match, own: Side | None) -> list[ReportSummary]:
    lines, said = [], cards.load_reports(shown)
    for position, score in sorted(said.items()):
        # A card is shown as it would stand if it were confirmed.
        card = cards.merge_reports(shown, score, said)
        unnamed = own and not all(game.line_ups and game.line_ups[own.position] for game in card.by_game or ())
        lacks_own_players = bool(unnamed and own and own.players and own.entry and own.entry.team_id)
        words = score.in_words(shown, winner_first=True)
        lines.append(
            ReportSummary(
                shown.sides.all()[position],
                score.verdict(shown),
                words,
                cards.describe_games(shown, card),
                lacks_own_players,
            )
        )
    return lines


def _figures(shown: Match) -> list[str]:
    """Return the match's total points and hang jacks, where it has them."""
    totals = current_score(shown) or Score()
    named = (("Points", totals.points), ("Hang jacks", totals.hang_jacks))
    return [f"{name} {format_score(figures)}" for name, figures in named if figures and any(figures)]


def _line_ups(shown: Match, side: Side) -> dict[int, list[Player]] | None:
    """Return who plays at each table, or None if nobody is named. Only a live table seats a squad in its order."""
    return (
        team_line_ups.line_ups_by_table(shown.stage.competition, side) if shown.online or side.picks.exists() else None
    )


def _leads_with_card(shown: Match) -> bool:
    """Return whether the page offers the card before the totals: it has a card, or is a league's match of squads."""
    stored = cards.load_results(shown) if shown.games else []
    if (len(stored) > 1 and cards.build_card(stored)) or any(
        each.by_game for each in cards.load_reports(shown).values()
    ):
        return True
    competition = shown.stage.competition
    for_teams = competition.entry_kind == Competition.EntryKind.TEAM
    return bool(competition.season_id) and for_teams and any(side.players for side in shown.sides.all())


def _may_give_score(access: Access, shown: Match) -> bool:
    if shown.state == Match.State.VOID or not all(side.entry for side in shown.sides.all()):
        return False
    return access.has(Power.SCORE) or (shown.is_open and reports.find_own_side(access.user, shown) is not None)


def _submit(request: HttpRequest, user: User, access: Access, shown: Match, form: ScoreForm) -> HttpResponse | None:
    """Act on a score form. Return None if the form must be shown, for the first time or again with its errors."""

    def change(later: Later | None) -> None:
        entry.enter_result(user, shown, form.score(), later=later, seen=form.sent_seen)

    if not form.is_valid():
        return None
    with refusals_as_form_errors(form):
        if not access.has(Power.SCORE):
            reports.report_score(user, shown, form.score(), form.sent_seen)
            return redirect(shown)
        if shown.state == Match.State.DONE and "previewed" not in request.POST:
            return _preview_page(request, user, access, shown, change)
        change(posted_later(request))
        messages.success(request, "The result is saved.")
        return redirect(shown.stage.competition.url_for_officials())
    return None


def _preview_page(
    request: HttpRequest, user: User, access: Access, shown: Match, change: Callable[[Later | None], object]
) -> HttpResponse:
    changes = preview_correction(user, shown, change)
    return render_question(
        request,
        access,
        changes.affected,
        shown.get_absolute_url(),
        preview=changes,
        competition=shown.stage.competition,
    )
