"""Serves exports and an import's bad rows as downloads."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from core.errors import Invalid, NotFound
from core.forms import post_data
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.setup import open_competition
from tournaments.leagues.series import open_series
from tournaments.models import Club, Import, Pool
from tournaments.models.imports import Export
from tournaments.money import pots
from tournaments.ratings.forms import LeaderboardForm
from tournaments.spreadsheets.exporting import export_jobs, export_tables
from tournaments.spreadsheets.exporting.file_formats import WRITERS, ExportTable, write_csv
from tournaments.spreadsheets.exporting.prize_lists import prize_lists_table
from tournaments.spreadsheets.exporting.series_table import series_table
from tournaments.spreadsheets.exporting.statements import statement_table
from tournaments.spreadsheets.forms import ExportForm
from tournaments.spreadsheets.importing import import_jobs

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@require_GET
def members(request: HttpRequest, slug: str, ending: str) -> HttpResponse:
    """Download the member list. It holds e-mail addresses, so only organisers may have it."""
    return _download_or_redirect(open_club(current_user(request), slug, Power.ORGANISE).club, "members", ending)


@require_GET
def results(request: HttpRequest, slug: str, ending: str) -> HttpResponse:
    """Download all the club's results. A long history takes seconds to write, so only members may ask."""
    return _download_or_redirect(open_club(current_user(request), slug, Power.PLAY).club, "results", ending)


@require_GET
def ratings(request: HttpRequest, slug: str, ending: str) -> HttpResponse:
    """Download the ratings with the ratings page's filters. With no pool given, include both pools and the bots."""
    club, form = open_club(current_user(request), slug).club, LeaderboardForm(request.GET)
    if not form.is_valid():
        raise Invalid(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    on, days, bots = (form.cleaned_data[name] for name in ("on", "active", "bots"))
    pools = [pool for pool in Pool.values if pool == request.GET.get("pool")]
    table = export_tables.ratings_table(club, pools or Pool.values, on=on, bots=bots or not pools, active_days=days)
    return _download(slug, table, ending)


@require_GET
def standings(request: HttpRequest, competition_id: int, ending: str) -> HttpResponse:
    competition = open_competition(current_user(request), competition_id)[1]
    return _download(competition.name, export_tables.standings_table(competition), ending)


@require_GET
def totals(request: HttpRequest, series_id: int, ending: str) -> HttpResponse:
    series = open_series(current_user(request), series_id)[1]
    return _download(series.name, series_table(series), ending)


@require_GET
def matches(request: HttpRequest, competition_id: int, ending: str) -> HttpResponse:
    competition = open_competition(current_user(request), competition_id)[1]
    return _download(competition.name, export_tables.matches_table(competition), ending)


@require_GET
def prizes(request: HttpRequest, competition_id: int, ending: str) -> HttpResponse:
    competition = open_competition(current_user(request), competition_id)[1]
    return _download(competition.name, prize_lists_table(competition), ending)


@require_GET
def statement(request: HttpRequest, ending: str, **owner_id: int) -> HttpResponse:
    """Download the statement of an event's or a season's money. It says who owes, so only officials may have it."""
    owner = pots.open_owner(current_user(request), Power.SCORE, **owner_id)[1]
    return _download(str(owner), statement_table(pots.require_pot(owner)), ending)


@login_required
def new_export(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.PLAY)
    form = ExportForm(post_data(request), initial=request.GET.dict(), organiser=access.has(Power.ORGANISE))
    if form.is_valid():
        return redirect(export_jobs.start_export(request.user, access.club, **form.cleaned_data))
    return render_club_page(request, access, "tournaments/spreadsheets/new_export.html", form=form)


@login_required
@require_GET
def export_detail(request: SignedInRequest, export_id: int) -> HttpResponse:
    access, job = export_jobs.open_export(request.user, export_id)
    return render_club_page(request, access, "tournaments/spreadsheets/export.html", job=job)


@login_required
@require_GET
def export_progress(request: SignedInRequest, export_id: int) -> HttpResponse:
    job = export_jobs.open_export(request.user, export_id)[1]
    return JsonResponse({"state": job.state, "progress": job.progress})


@login_required
@require_GET
def export_file(request: SignedInRequest, export_id: int) -> HttpResponse:
    return export_response(export_jobs.open_export(request.user, export_id)[1])


@login_required
@require_GET
def bad_rows(request: SignedInRequest, import_id: int) -> HttpResponse:
    return bad_rows_response(import_jobs.open_import(request.user, import_id)[1])


def export_response(job: Export) -> HttpResponse:
    return _attachment(f"{job.competition or job.club.slug} {job.what}", job.ending, export_jobs.load_content(job))


def bad_rows_response(job: Import) -> HttpResponse:
    if not (rows := job.report.get("bad_rows")):
        raise NotFound("This import has no bad rows to download.")
    content = write_csv(ExportTable("", rows[0], rows[1:]))
    return _attachment(f"{job.file_name.rpartition('.')[0]} bad rows", "csv", content)


def _download_or_redirect(club: Club, what: str, ending: str) -> HttpResponse:
    if export_jobs.estimate_rows(club, what) > export_jobs.MAX_ROWS_IN_REQUEST:
        return redirect(f"{reverse('spreadsheets:new-export', args=[club.slug])}?what={what}&ending={ending}")
    return _download(club.slug, export_tables.CLUB_TABLES[what](club), ending)


def _download(owner: str, table: ExportTable, ending: str) -> HttpResponse:
    return _attachment(f"{owner} {table.title}", ending, WRITERS[ending](table))


def _attachment(name: str, ending: str, content: bytes) -> HttpResponse:
    disposition = content_disposition_header(True, f"{slugify(name)}.{ending}")
    return HttpResponse(content, content_type=CONTENT_TYPES[ending], headers={"Content-Disposition": disposition})
