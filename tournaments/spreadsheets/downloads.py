"""Exports, as files for a browser."""

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from tournaments.clubs.permissions import Power, open_club
from tournaments.competitions.setup import open_competition
from tournaments.errors import Invalid
from tournaments.models import Pool
from tournaments.ratings.forms import BoardForm
from tournaments.spreadsheets import exports
from tournaments.spreadsheets.writing import Table, as_csv, as_xlsx
from tournaments.web.forms import visitor

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@require_GET
def members(request: HttpRequest, slug: str, ending: str) -> HttpResponse:
    """It has their e-mail addresses."""
    return _file(slug, exports.members(open_club(visitor(request), slug, Power.ORGANISE).club), ending)


@require_GET
def results(request: HttpRequest, slug: str, ending: str) -> HttpResponse:
    """A long history takes seconds to write, so only members may ask for it."""
    return _file(slug, exports.results(open_club(visitor(request), slug, Power.PLAY).club), ending)


@require_GET
def ratings(request: HttpRequest, slug: str, ending: str) -> HttpResponse:
    """Download the ratings that the page shows, with its filters. With no pool, it is both pools and their bots."""
    club, form = open_club(visitor(request), slug).club, BoardForm(request.GET)
    if not form.is_valid():
        raise Invalid(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    on, active_days, bots = (form.cleaned_data[name] for name in ("on", "active", "bots"))
    pools = [pool for pool in Pool.values if pool == request.GET.get("pool")]
    table = exports.ratings(club, pools or Pool.values, on=on, bots=bots or not pools, active_days=active_days)
    return _file(slug, table, ending)


@require_GET
def standings(request: HttpRequest, competition_id: int, ending: str) -> HttpResponse:
    competition = open_competition(visitor(request), competition_id)[1]
    return _file(competition.name, exports.places(competition), ending)


@require_GET
def matches(request: HttpRequest, competition_id: int, ending: str) -> HttpResponse:
    competition = open_competition(visitor(request), competition_id)[1]
    return _file(competition.name, exports.matches(competition), ending)


def _file(of: str, table: Table, ending: str) -> HttpResponse:
    content, kind = (as_csv(table), "text/csv; charset=utf-8") if ending == "csv" else (as_xlsx(table), _XLSX)
    disposition = content_disposition_header(True, f"{slugify(f'{of} {table.title}')}.{ending}")
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})
