"""Serves the pages on which a file is uploaded, previewed, confirmed and undone."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.errors import Conflict
from core.forms import post_data, refusals_as_form_errors
from core.stale_pages import StalePage
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Club, Competition, Import, Season
from tournaments.spreadsheets.forms import AnswersForm, UploadForm
from tournaments.spreadsheets.importing import import_jobs
from tournaments.spreadsheets.importing.fixtures.planning import can_be_filled
from tournaments.spreadsheets.reading.report import ImportReport


@login_required
def index(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.ORGANISE)
    club, query = access.club, request.GET
    default_kind = Import.Kind.RESULTS if club.players.count() > 1 else Import.Kind.MEMBERS
    initial = {"kind": query.get("kind", default_kind), "competition": query.get("event")}
    form = UploadForm(post_data(request), request.FILES or None, initial=initial, competitions=_fixture_targets(club))
    if form.is_valid():
        with refusals_as_form_errors(form):
            kind, into = form.cleaned_data["kind"], form.cleaned_data["competition"]
            return redirect(import_jobs.upload(request.user, club, kind, *form.content(), into))
    recent = club.imports.select_related("made_by").defer("changes", "answers")[:30]
    return render_club_page(request, access, "tournaments/spreadsheets/index.html", form=form, imports=recent)


@login_required
def import_detail(request: SignedInRequest, import_id: int) -> HttpResponse:
    access, job = import_jobs.open_import(request.user, import_id)
    report = ImportReport.from_dict(job.report)
    if job.state != Import.State.PREVIEW:
        if request.method == "POST":
            return redirect(job)
        template = "tournaments/spreadsheets/import_done.html"
        if job.state in Import.WORKING:
            template = "tournaments/spreadsheets/import_progress.html"
        return render_club_page(request, access, template, job=job, report=report)
    seen, current = request.POST.get("seen"), import_jobs.preview_fingerprint(job)
    form = AnswersForm(post_data(request) if seen in (None, current) else None, job, report)
    if seen not in (None, current):
        # The preview may now have different questions, so the submitted answers are discarded.
        messages.error(request, StalePage("This preview").message)
    elif form.is_valid():
        with refusals_as_form_errors(form):
            # A changed answer can change how the whole file is read, so the file is previewed again first.
            if "confirm" in request.POST and not form.has_changed():
                import_jobs.confirm(request.user, job, seen, skip_bad_rows=request.POST["confirm"] == "skip-bad-rows")
            else:
                import_jobs.answer(request.user, job, form.answers(), seen)
            return redirect(job)
    can_import = bool(report.additions) and not report.obstacle(skip_bad_rows=True)
    context = {"job": job, "report": report, "form": form, "seen": current, "can_import": can_import}
    return render_club_page(request, access, "tournaments/spreadsheets/preview.html", **context)


@login_required
def import_progress(request: SignedInRequest, import_id: int) -> HttpResponse:
    job = import_jobs.open_import(request.user, import_id)[1]
    return JsonResponse({"state": job.state, "progress": job.progress})


@login_required
@require_POST
def drop(request: SignedInRequest, import_id: int) -> HttpResponse:
    access, job = import_jobs.open_import(request.user, import_id)
    import_jobs.drop(request.user, job)
    event = f"&event={job.competition_id}" if job.competition_id else f"&event=season-{job.season_id}"
    return redirect(f"{reverse('spreadsheets:index', args=[access.club.slug])}?kind={job.kind}{event}")


@login_required
@require_POST
def undo(request: SignedInRequest, import_id: int) -> HttpResponse:
    job = import_jobs.open_import(request.user, import_id)[1]
    try:
        import_jobs.undo(request.user, job)
    except Conflict as refusal:
        messages.error(request, refusal.message)
    return redirect(job)


def _fixture_targets(club: Club) -> list[Competition | Season]:
    events = club.competitions.filter(~Q(state=Competition.State.FINISHED), season=None)
    seasons = Season.objects.filter(league__club=club, closed_at=None).select_related("league")
    return [*seasons, *filter(can_be_filled, events)]
