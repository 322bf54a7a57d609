"""An organiser's steps from a blank form to the draw."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournaments.clubs.permissions import Access, Power, open_club
from tournaments.clubs.rendering import club_page
from tournaments.competitions import draws, entries, setup
from tournaments.competitions.forms import CompetitionForm, PairEntryForm, PlayersEntryForm, SeedingForm
from tournaments.models import Competition
from tournaments.web.forms import SignedInRequest, posted, showing_refusals
from tournaments.web.house_rules import RulesForm, differences


def house_rules(request: HttpRequest) -> HttpResponse:
    """The part of a form that changes with the preset."""
    return render(request, "forms/rules.html", {"rules": RulesForm(None, request.GET.get("preset", ""))})


@login_required
def new_competition(request: SignedInRequest, slug: str) -> HttpResponse:
    access, form = open_club(request.user, slug, Power.ORGANISE), CompetitionForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            return redirect(setup.create_competition(request.user, access.club, form.plan()))
    return club_page(request, access, "competitions/form.html", form=form)


@login_required
def change_competition(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    setup.require_draft(competition)
    form = CompetitionForm(posted(request), competition)
    if form.is_valid():
        with showing_refusals(form):
            setup.change_competition(request.user, competition, form.plan())
            return redirect(competition)
    return club_page(request, access, "competitions/form.html", form=form, competition=competition)


@login_required
@require_POST
def delete_competition(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id)
    setup.delete_competition(request.user, competition)
    messages.success(request, f"Deleted {competition}.")
    return redirect(access.club)


def taking_entries(request: HttpRequest, access: Access, competition: Competition) -> HttpResponse:
    """A competition's page before the draw."""
    free = list(access.club.players.exclude(entries__competition=competition))
    user_id = access.user.pk if access.user else 0
    own = [player for player in free if player.user_id == user_id]
    allowed = free if access.has(Power.ORGANISE) else own
    for_pairs = competition.game_rules.partnerships
    form = PairEntryForm(posted(request), allowed, free) if for_pairs else PlayersEntryForm(posted(request), allowed)
    if access.user and form.is_valid():
        with showing_refusals(form), transaction.atomic():
            for players, title in form.entries():
                entries.enter(access.user, competition, players, title=title)
            return redirect(competition)
    seeded = entries.in_seed_order(competition)
    strength = entries.strengths(competition, seeded)
    return club_page(
        request,
        access,
        "competitions/draft.html",
        competition=competition,
        house_rules=differences(competition.preset, competition.game_rules),
        entries=[
            (entry, strength[entry.pk], any(each.user_id == user_id for each in entry.players.all()))
            for entry in seeded
        ],
        form=form,
        allowed=allowed,
        for_pairs=for_pairs,
    )


@login_required
@require_POST
def remove_entry(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = entries.find_entry(entry_id)
    entries.remove_entry(request.user, entry)
    return redirect(entry.competition)


@login_required
def seeding(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    setup.require_draft(competition)
    form = SeedingForm(posted(request), competition, entries.in_seed_order(competition))
    if form.is_valid():
        with showing_refusals(form):
            entries.seed_by_hand(request.user, competition, form.cleaned_data["seeding"], form.seeds())
            return redirect(competition)
    return club_page(request, access, "competitions/seeding.html", form=form, competition=competition)


@login_required
def draw(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    if competition.state != Competition.State.DRAFT:
        return redirect(competition)
    if request.method == "POST":
        draws.start(request.user, competition)
        return redirect(competition)
    count = competition.entries.count()
    return club_page(
        request,
        access,
        "competitions/draw.html",
        competition=competition,
        count=count,
        byes=(1 << (count - 1).bit_length()) - count,
        without_accounts=access.club.players.filter(entries__competition=competition, user=None, bot=""),
    )
