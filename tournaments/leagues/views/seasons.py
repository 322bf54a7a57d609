"""Views in which an organiser sets up, publishes and closes a season."""

from itertools import islice

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Conflict, Invalid
from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.forms.scheme import SchemeForm
from tournaments.competitions.standings import promotion
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.competitions.views.later_question import asks_about_later, posted_later
from tournaments.leagues import closing, feeds, fixtures, seasons
from tournaments.leagues.forms.seasons import BlankWeeksForm, ClosingForm, DivisionsForm, LeagueRulesForm, SeasonForm
from tournaments.models import Competition, Entry, Season
from tournaments.names import find_near_duplicates
from tournaments.pairing.ranking.schemes import READY_MADE

_SEASON_FORM = "tournaments/leagues/season_form.html"


@login_required
def new_season(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.ORGANISE)
    form = SeasonForm(post_data(request), access.club, ready_made=request.GET.get("scheme", ""))
    if form.is_valid():
        with refusals_as_form_errors(form):
            league = form.cleaned_data["league"]
            season = seasons.create_season(request.user, access.club, league, form.plan(), form.settings())
            return redirect("leagues:season-divisions", season.pk)
    return render_club_page(request, access, _SEASON_FORM, form=form, ready_made=READY_MADE.items())


@login_required
def season_settings(request: SignedInRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(request.user, season_id, Power.ORGANISE)
    draft_form = SeasonForm(post_data(request), access.club, season) if season.state == "draft" else None
    form = draft_form or LeagueRulesForm(post_data(request), season)
    if form.is_valid():
        with refusals_as_form_errors(form):
            seasons.change_season(request.user, season, form.settings(), draft_form.plan() if draft_form else None)
            return redirect(season)
    can_take_back = fixtures.can_take_back(season)
    return render_club_page(request, access, _SEASON_FORM, form=form, season=season, can_take_back=can_take_back)


@login_required
@asks_about_later
def season_scheme(request: SignedInRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(request.user, season_id, Power.ORGANISE)
    form = SchemeForm(post_data(request), season.divisions[0])
    if form.is_valid():
        with refusals_as_form_errors(form):
            seasons.set_scheme(request.user, season, form.scheme(), posted_later(request))
            return redirect(season)
    return render_club_page(request, access, "tournaments/competitions/scheme.html", form=form, competition=season)


@login_required
def edit_divisions(request: SignedInRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(request.user, season_id, Power.ORGANISE)
    form = DivisionsForm(post_data(request), season)
    if form.is_valid():
        with refusals_as_form_errors(form), transaction.atomic():
            lists = {division: form.listed(division) for division in form.divisions}
            # Remove entries from every division first, so that an entry can change division in one save.
            for division, listed in lists.items():
                seasons.rename_division(request.user, division, form.cleaned_data[f"name_{division.pk}"])
                seasons.drop_unlisted(request.user, division, listed)
            for division, listed in lists.items():
                try:
                    seasons.set_entries(request.user, division, listed)
                except (Conflict, Invalid) as refusal:
                    raise Invalid(refusal.message, f"entries_{division.pk}") from refusal
            _warn_of_similar_names(request, season)
            if "add" in request.POST:
                seasons.add_division(request.user, season)
                return redirect("leagues:season-divisions", season.pk)
            return redirect("leagues:season-fixtures", season.pk)
    return render_club_page(request, access, "tournaments/leagues/division_entries.html", form=form, season=season)


@login_required
def fixture_list(request: SignedInRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(request.user, season_id, Power.ORGANISE)
    if seasons.has_fixtures(season):
        return redirect(season)
    form, weeks, problem = BlankWeeksForm(post_data(request), season), [], None
    if form.is_valid():
        with refusals_as_form_errors(form):
            if form.has_changed():
                blank_weeks = [*form.cleaned_data["blank_weeks"], *form.beyond]
                seasons.change_season(request.user, season, {"blank_weeks": blank_weeks})
                messages.success(request, "The blank weeks are saved. Check the new dates, then publish.")
            elif "publish" in request.POST:
                fixtures.publish_fixtures(request.user, season, request.POST.get("seen_list"))
                messages.success(request, "The fixtures are published.")
                return redirect(season)
            return redirect(request.path)
    try:
        weeks = fixtures.draft_fixtures(season)
    except Conflict as refusal:
        problem = refusal.message
    return render_club_page(
        request,
        access,
        "tournaments/leagues/fixture_list.html",
        season=season,
        form=form,
        weeks=weeks,
        seen_list=fixtures.draft_fingerprint(weeks),
        extra=sum(week.extra for week in weeks),
        problem=problem,
        warnings=closing.promotion_warnings(season),
    )


@login_required
def close_season(request: SignedInRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(request.user, season_id, Power.ORGANISE)
    if following := Season.objects.filter(previous=season).first():
        return redirect(following)
    form = ClosingForm(post_data(request), season, promotion.list_finishers(season), closing.default_next_start(season))
    if form.is_valid():
        with refusals_as_form_errors(form):
            name, starts_on = form.cleaned_data["next_name"], form.cleaned_data["starts_on"]
            return redirect(closing.close_season(request.user, season, name, starts_on, form.moves()) or season)
    context = {"season": season, "form": form, "unfinished": closing.unfinished_competitions(season)}
    return render_club_page(request, access, "tournaments/leagues/close.html", **context)


@login_required
@require_POST
def settle_promotion(request: SignedInRequest, season_id: int) -> HttpResponse:
    season = seasons.open_season(request.user, season_id)[1]
    closing.settle_disagreements(request.user, season, follow="follow" in request.POST, seen=request.POST.get("seen"))
    return redirect(Season.objects.filter(previous=season).first() or season)


@login_required
@require_POST
@asks_before_interrupting
def take_back(request: SignedInRequest, season_id: int) -> HttpResponse:
    season = seasons.open_season(request.user, season_id)[1]
    fixtures.take_back_fixtures(request.user, season, interrupt=wants_interrupt(request))
    messages.success(request, "The fixtures are taken back. You can change the entries and dates, and publish again.")
    return redirect(season)


@login_required
@require_POST
def draw_cup(request: SignedInRequest, season_id: int) -> HttpResponse:
    return redirect(fixtures.draw_cup(request.user, seasons.open_season(request.user, season_id)[1]))


@login_required
@require_POST
def delete_season(request: SignedInRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(request.user, season_id)
    seasons.delete_season(request.user, season)
    return redirect("leagues:list", access.club.slug)


@login_required
@require_POST
def replace_feeds(request: SignedInRequest, slug: str) -> HttpResponse:
    feeds.revoke_feeds(request.user, open_club(request.user, slug).club)
    messages.success(request, "Every calendar address is replaced. The old ones no longer work.")
    return redirect("leagues:list", slug)


def _warn_of_similar_names(request: SignedInRequest, season: Season) -> None:
    entries = Entry.objects.filter(competition__season=season, competition__state=Competition.State.DRAFT)
    club, venues = season.club, list(entries.values_list("venue", flat=True))
    for rows, own in ((club.players, {"entries__in": entries.filter(team=None)}), (club.venues, {"pk__in": venues})):
        listed = set(rows.filter(**own).values_list("name", flat=True))
        names = [*set(rows.values_list("name", flat=True)) - listed, *listed]
        for one, other in islice(find_near_duplicates(names, len(names) - len(listed)), 5):
            messages.warning(request, f"Is “{names[one]}” the same as “{names[other]}”? If so, correct the list first.")
