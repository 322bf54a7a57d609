from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.choice_fields import row_checkboxes_field
from tournaments.clubs.permissions import Access, Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.leagues.forms.series import SeriesForm
from tournaments.leagues.series import delete_series, finished_competitions, open_series, save_series, series_standings
from tournaments.models import Series
from tournaments.models.collation import sort_key


def series_detail(request: HttpRequest, series_id: int) -> HttpResponse:
    access, series = open_series(current_user(request), series_id)
    names = dict(access.club.players.values_list("pk", "name"))
    totals = sorted(series_standings(series), key=lambda total: (total.place, sort_key(names[total.player])))
    return render_club_page(
        request,
        access,
        "tournaments/leagues/series.html",
        series=series,
        counted=finished_competitions(series),
        to_come=series.competitions.exclude(state="finished").order_by("pk"),
        rows=[(total, names[total.player]) for total in totals],
    )


@login_required
def new_series(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.ORGANISE)
    return _edit(request, access, Series(club=access.club, place_points=[10, 7, 5, 3], attendance=1))


@login_required
def change_series(request: SignedInRequest, series_id: int) -> HttpResponse:
    return _edit(request, *open_series(request.user, series_id, Power.ORGANISE))


@login_required
@require_POST
def remove_series(request: SignedInRequest, series_id: int) -> HttpResponse:
    access, series = open_series(request.user, series_id)
    delete_series(request.user, series)
    return redirect("leagues:list", access.club.slug)


def _edit(request: SignedInRequest, access: Access, series: Series) -> HttpResponse:
    initial = series.race._asdict() | {"name": series.name, "place_points": ", ".join(map(str, series.place_points))}
    initial["competitions"] = sorted(series.competitions.values_list("pk", flat=True)) if series.pk else []
    form = SeriesForm(post_data(request), initial=initial)
    form.fields["competitions"] = row_checkboxes_field(access.club.competitions.all(), label="Events", required=False)
    if form.is_valid():
        with refusals_as_form_errors(form):
            data = form.cleaned_data
            events = [event.pk for event in data["competitions"]]
            return redirect(save_series(request.user, series, data["name"], form.race(), events))
    return render_club_page(request, access, "tournaments/leagues/series_form.html", form=form, series=series)
