from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Pool, Rating
from tournaments.ratings import rebuilding
from tournaments.ratings.forms import KFactorForm, LeaderboardForm
from tournaments.ratings.k_factor import set_k_factor
from tournaments.ratings.leaderboards import Leaderboard

_ROWS_PER_PAGE = 100


@require_safe
def leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    access, form = open_club(current_user(request), slug), LeaderboardForm(request.GET)
    pool = request.GET.get("pool", "")
    if pool not in Pool.values:
        played = Rating.objects.filter(ledger__club=access.club).order_by("-pool").values_list("pool", flat=True)
        pool = played.first() or Pool.SINGLES
    form.is_valid()
    on, active_days, bots = (form.cleaned_data.get(name) for name in ("on", "active", "bots"))
    board = Leaderboard(access.club, pool, on=on, bots=bool(bots), active_days=active_days)
    page = Paginator(board.standings, _ROWS_PER_PAGE).get_page(request.GET.get("page"))
    board.add_trends(lines := board.lines(list(page)))
    board.add_accuracy(lines)
    return render_club_page(
        request,
        access,
        "tournaments/ratings/ratings.html",
        pool=pool,
        pools=Pool.choices,
        board=board,
        page=page,
        lines=lines,
        has_accuracy=any(line.accuracy for line in lines),
        form=form,
        on=on,
        bots=bool(bots),
        filtered=bool(on or active_days or form.errors),
        replaying=rebuilding.progress(access.club) is not None,
    )


@login_required
def rating_settings(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.OWN)
    fixed = access.club.k_factor
    initial = {"kind": "fixed" if fixed else "falling", "k_factor": f"{fixed or 16:g}"}
    form = KFactorForm(post_data(request), initial=initial)
    if form.is_valid():
        with refusals_as_form_errors(form):
            set_k_factor(request.user, access.club, form.cleaned_data["k_factor"])
            messages.success(request, "K is saved, and applies to every result from the first.")
            return redirect("ratings:leaderboard", slug)
    return render_club_page(request, access, "tournaments/ratings/settings.html", form=form)
