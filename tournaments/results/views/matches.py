"""Views for a match's page and its score forms. A scorer's score is saved at once, and a player's as a report."""

from typing import NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Forbidden
from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Access, Power, acts_for
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries.team_line_ups import line_ups_by_table
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.matches.online_matches import set_online
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.snapshots import group_name
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.competitions.views.later_question import asks_about_later, posted_later
from tournaments.models import AuditEntry, Club, Competition, Match, Player, Result, Side, User
from tournaments.ratings.history import changes_by_result
from tournaments.results import cards, entry, reports
from tournaments.results.forms.matches import AbsenceForm, CardForm, ScoreForm, TotalsForm
from tournaments.results.match_score import Score, current_score, format_score
from tournaments.results.table_cards.tally import load_cards
from tournaments.results.views.corrections import render_preview
from tournaments.results.views.table_cards import cards_context
from tournaments.results.win_chances import estimate_chances


class ReportSummary(NamedTuple):
    side: Side
    headline: str
    card: list[cards.CardGame]
    #: True if the card does not name all the players of the team that is asked to confirm it.
    lacks_own_players: bool


@asks_about_later
def match_detail(request: HttpRequest, match_id: int) -> HttpResponse:
    user = current_user(request)
    access, match = open_match(user, match_id, Power.PLAY if request.method == "POST" else Power.SEE)
    about_absence = request.POST.get("about") == "absence"
    totals = TotalsForm(None if about_absence else post_data(request), match)
    absence = AbsenceForm(request.POST if about_absence else None, match)
    if user and (response := _submit_score(request, user, access, match, absence if about_absence else totals)):
        return response

    competition, sides, own = match.stage.competition, match.sides.all(), reports.find_own_side(user, match)
    results = match.results.filter(status=Result.Status.STANDS).prefetch_related("sides__line_up")
    in_a_group = match.group and competition.options.groups > 1 and match.stage.number == 1
    line_ups = [
        (side, _picked_line_ups(match, side), access.has(Power.SCORE) or acts_for(user, side.entry))
        for side in sides
        if side.entry and side.entry.team_id
    ]
    table_cards = cards_context(access, match)
    return render_club_page(
        request,
        access,
        "tournaments/results/match.html",
        match=match,
        competition=competition,
        chances=estimate_chances(match),
        group=group_name(match.group) if in_a_group else "",
        results=results,
        rating_changes=changes_by_result(results),
        figures=_describe_totals(match),
        card_first=not (table_cards and table_cards["cards"].lines) and _leads_with_card(match),
        form=totals if _can_give_score(access, match) else None,
        absence=absence,
        seen=totals.seen,
        reports=_summarise_reports(match, own),
        own_side=own,
        draw_stands=match.feeds.filter(pinned=True).exists(),
        line_ups=line_ups,
        without_accounts=[player for side in sides for player in side.players if not (player.user_id or player.bot)],
        history=recent_history(access.club, match),
        **table_cards,
    )


def recent_history(club: Club, subject: Match | Result) -> QuerySet[AuditEntry]:
    entries = club.audit_entries.filter(subject_type=subject._meta.label_lower, subject_id=subject.pk)
    return entries.select_related("actor")[:20]


@login_required
@asks_about_later
def match_card(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id, Power.PLAY)
    if not _can_give_score(access, match):
        raise Forbidden("Only a scorer, or a side in a match that is ready to play, can fill in its card.")
    own_side = None if access.has(Power.SCORE) else reports.find_own_side(request.user, match)
    form = CardForm(post_data(request), match, own_side)
    if "more" not in request.POST and (response := _submit_score(request, request.user, access, match, form)):
        return response
    context: dict[str, object] = {"match": match, "competition": match.stage.competition}
    context["submit"] = "Save the result" if access.has(Power.SCORE) else "Send the card"
    return render_club_page(request, access, "tournaments/results/match_card.html", form=form, **context)


@login_required
@require_POST
def confirm_report(request: SignedInRequest, match_id: int, entry_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id)
    reports.confirm_report(request.user, match, entry_id, request.POST.get("seen"))
    messages.success(request, "The result is confirmed.")
    competition = match.stage.competition
    return redirect(competition.url_for_officials() if access.has(Power.SCORE) else competition)


@login_required
@require_POST
def withdraw_report(request: SignedInRequest, match_id: int, entry_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id)
    reports.withdraw_report(request.user, match, entry_id, request.POST.get("seen"))
    messages.success(request, "The report is withdrawn.")
    competition = match.stage.competition
    at_a_desk = access.has(Power.SCORE) and hasattr(competition, "hall")
    return redirect(competition.url_for_officials() if at_a_desk else match)


@login_required
@require_POST
@asks_about_later
def clear_result(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id, Power.SCORE)

    def change(later: Later | None) -> None:
        entry.clear_result(request.user, match, later=later, seen=request.POST.get("seen"))

    if "previewed" not in request.POST:
        return render_preview(request, request.user, access, match, change)
    change(posted_later(request))
    messages.success(request, "The result is cleared.")
    return redirect(match)


@login_required
@require_POST
def redraw(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, match = open_match(request.user, match_id)
    entry.redraw(request.user, match, request.POST.get("seen"))
    return redirect(match.stage.competition)


@login_required
@require_POST
@asks_before_interrupting
def move_match(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, match = open_match(request.user, match_id)
    set_online(request.user, match, request.POST.get("to") == "online", interrupt=wants_interrupt(request))
    return redirect(match)


def _summarise_reports(match: Match, own: Side | None) -> list[ReportSummary]:
    summaries, scores = [], cards.load_reports(match)
    for position, score in sorted(scores.items()):
        # Show each card as it would be saved if it were confirmed.
        card = cards.merge_reports(match, score, scores)
        unnamed = own and not all(game.line_ups and game.line_ups[own.position] for game in card.by_game or ())
        lacks_own_players = bool(unnamed and own and own.players and own.entry and own.entry.team_id)
        side, games = match.sides.all()[position], cards.describe_games(match, card)
        summaries.append(ReportSummary(side, score.headline(match), games, lacks_own_players))
    return summaries


def _describe_totals(match: Match) -> list[str]:
    """Return the match's total points and hang jacks as text, leaving out any that were not recorded."""
    totals = current_score(match) or Score()
    points = None if match.stage.competition.match_rule.is_hands else totals.points
    named = (("Points", points), ("Hang jacks", totals.hang_jacks))
    return [f"{name} {format_score(figures)}" for name, figures in named if figures and any(figures)]


def _picked_line_ups(match: Match, side: Side) -> dict[int, list[Player]] | None:
    """Return who plays at each table, or None for a paper match in which the captain has picked nobody."""
    return line_ups_by_table(match.stage.competition, side) if match.online or side.picks.exists() else None


def _leads_with_card(match: Match) -> bool:
    """Return whether the page offers the match card before the totals form.

    It does if the match already has a card, or is between league teams that have players listed.
    """
    stored, reported = cards.load_results(match) if match.games else [], cards.load_reports(match)
    if (len(stored) > 1 and cards.build_card(stored)) or any(score.by_game for score in reported.values()):
        return True
    competition = match.stage.competition
    for_teams = competition.entry_kind == Competition.EntryKind.TEAM
    return bool(competition.season_id) and for_teams and any(side.players for side in match.sides.all())


def _can_give_score(access: Access, match: Match) -> bool:
    if match.state == Match.State.VOID or not all(side.entry for side in match.sides.all()):
        return False
    return access.has(Power.SCORE) or (match.is_open and reports.find_own_side(access.user, match) is not None)


def _submit_score(
    request: HttpRequest, user: User, access: Access, match: Match, form: ScoreForm
) -> HttpResponse | None:
    """Save or report a submitted score. Return None if the form is unsubmitted or has errors, and must be shown."""

    def change(later: Later | None) -> None:
        entry.enter_result(user, match, form.score(), later=later, seen=form.sent_seen)

    if not form.is_valid():
        return None
    with refusals_as_form_errors(form):
        if not access.has(Power.SCORE):
            reports.report_score(user, match, form.score(), form.sent_seen)
            return redirect(match)
        if match.state == Match.State.DONE and "previewed" not in request.POST:
            return render_preview(request, user, access, match, change)
        change(posted_later(request))
        messages.success(request, "The result is saved.")
        # The match's page says that the tables' games no longer count, and how to put that right.
        if (games := form.score().games) and load_cards(match).exceed(games):
            return redirect(match)
        return redirect(match.stage.competition.url_for_officials())
    return None
