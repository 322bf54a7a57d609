"""Views that draft, adjust, publish and take back a draw or a round, add fixtures and end a stage."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from core.errors import Conflict, Invalid
from core.forms import post_data, refusals_as_form_errors
from core.stale_pages import StalePage, fingerprint
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Access, Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import setup
from tournaments.competitions.draw import drafts, groups, taking_back
from tournaments.competitions.draw.next_round import DeadEnd
from tournaments.competitions.forms.draw import FixtureForm, GroupsForm, SwapForm
from tournaments.competitions.matches.bookings import DoubleBooked
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.progress import advancement, later_matches, organiser_changes
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.competitions.views.later_question import asks_about_later, posted_later
from tournaments.competitions.views.tabs import own_entry_ids, tab_context
from tournaments.models import Competition, Entry
from tournaments.models.collation import by_name


@login_required
@require_POST
def make_draft(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id)
    if competition.is_duplicate:
        drafts.publish_draw(request.user, competition)
        return redirect(competition)
    try:
        drafts.make_draft(request.user, competition, rematches="rematches" in request.POST)
    except DeadEnd as dead_end:
        return _dead_end_page(request, access, competition, dead_end)
    return redirect("competitions:draft", competition_id)


@login_required
def draft(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    if competition.draft is None:
        return _answer_stale_draft(request, access, competition) if request.method == "POST" else redirect(competition)
    form = SwapForm(post_data(request), _active_entries(competition))
    if form.is_valid():
        with refusals_as_form_errors(form):
            one, other = form.cleaned_data["one"], form.cleaned_data["other"]
            drafts.swap_entries(request.user, competition, one.pk, other.pk, seen=request.POST.get("seen"))
            return redirect(request.get_full_path())
    # The fingerprint is taken before the preview, so a draft that changes in between cannot be published unseen.
    seen = fingerprint(competition.draft)
    own = own_entry_ids(request.user, competition)
    context = tab_context(request.GET, drafts.preview_draft(request.user, competition), own)
    context["tabs"] = [tab for tab in context["tabs"] if tab.key not in ("entries", "places", "cross-table")]
    context["without_accounts"] = access.club.players.filter(entries__competition=competition, user=None, bot="")
    context |= {"competition": competition, "form": form, "is_draft": True, "seen": seen, "own_entries": own}
    return render_club_page(request, access, "tournaments/competitions/draft.html", **context)


@login_required
def set_groups(request: SignedInRequest, competition_id: int) -> HttpResponse:
    """Let an organiser choose each entry's group, starting from the draft's groups if there is a draft."""
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    groups.require_groups(competition)
    drafted = (competition.draft or {}).get("groups", ())
    shown = groups.chosen_groups(competition) | {pk: at for at, ids in enumerate(drafted, 1) for pk in ids}
    entries = by_name(competition.entries.prefetch_related("players"))
    form = GroupsForm(post_data(request), competition.options.groups, entries, shown)
    if form.is_valid():
        with refusals_as_form_errors(form), transaction.atomic():
            groups.set_groups(request.user, competition, {} if "clear" in request.POST else form.groups())
            if drafted:
                drafts.make_draft(request.user, competition)
                return redirect("competitions:draft", competition.pk)
            messages.success(request, "The groups are saved, and the draw will use them.")
            return redirect(competition)
    context = {"competition": competition, "form": form, "has_choices": bool(groups.chosen_groups(competition))}
    return render_club_page(request, access, "tournaments/competitions/groups.html", **context)


@login_required
@require_POST
def publish(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    if competition.draft is None:
        return _answer_stale_draft(request, access, competition)
    try:
        if competition.state == Competition.State.DRAFT:
            drafts.publish_draw(request.user, competition, seen=request.POST.get("seen"))
        else:
            drafts.pair_round(request.user, competition, competition.draft["round"], seen=request.POST.get("seen"))
    except StalePage:
        return _answer_stale_draft(request, access, competition)
    return redirect(competition.url_for_officials())


@login_required
def add_fixture(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    setup.require_drawn(competition)
    stage, entries = competition.stages.get(number=1), _active_entries(competition)
    number = max(1, advancement.last_round_number(stage))
    full = stage.matches.filter(round=number).count() >= len(entries) // 2
    with timezone.override(competition.time_zone):
        form = FixtureForm(post_data(request), entries, min(number + full, stage.rounds or organiser_changes.MAX_ROUND))
        if form.is_valid():
            with refusals_as_form_errors(form):
                chosen = form.cleaned_data
                sides = [entry for entry in (chosen["home"], chosen["entries"]) if entry]
                number, ids, at = chosen["round"], [entry.pk for entry in sides], chosen["starts_at"]
                try:
                    organiser_changes.add_fixture(request.user, competition, number, ids, at, anyway=chosen["anyway"])
                except DoubleBooked:
                    form.offer_to_add_anyway()
                    raise
                messages.success(request, f"Added {' v '.join(map(str, sides))} to round {number}.")
                return redirect("competitions:add-fixture", competition_id)
    context = {"competition": competition, "title": "Add a fixture", "submit": "Add it"}
    return render_club_page(request, access, "tournaments/competitions/simple_form.html", form=form, **context)


@login_required
@require_POST
@asks_before_interrupting
def remove_fixture(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, match = open_match(request.user, match_id)
    organiser_changes.remove_fixture(request.user, match, interrupt=wants_interrupt(request))
    return redirect(match.stage.competition)


@login_required
@require_POST
@asks_about_later
@asks_before_interrupting
def end_stage(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = setup.open_competition(request.user, competition_id)
    seen = request.POST.get("seen")
    if "reopen" in request.POST:
        organiser_changes.reopen_stage(request.user, competition, posted_later(request), seen=seen)
    else:
        organiser_changes.end_stage(request.user, competition, interrupt=wants_interrupt(request), seen=seen)
    return redirect(competition)


@login_required
@require_POST
@asks_before_interrupting
def take_back(request: SignedInRequest, competition_id: int) -> HttpResponse:
    """Take back the whole draw or, if the form names one, a round."""
    _, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    if "round" in request.POST:
        number = next((number for number in range(2, 100) if str(number) == request.POST["round"]), 0)
        taking_back.take_back_round(request.user, competition, number, interrupt=wants_interrupt(request))
        messages.success(request, f"Round {number} is taken back.")
    else:
        taking_back.take_back_draw(request.user, competition, interrupt=wants_interrupt(request))
        messages.success(request, "The draw is taken back. You can change the entries and draw again.")
    return redirect(competition.url_for_officials())


@login_required
@require_POST
@asks_about_later
def follow_results(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = setup.open_competition(request.user, competition_id)
    later_matches.follow_results(request.user, competition, posted_later(request))
    return redirect(competition)


def _answer_stale_draft(request: SignedInRequest, access: Access, competition: Competition) -> HttpResponse:
    """Answer a form sent from an outdated draft: say why, and show the current draft, making one if necessary."""
    setup.reload_competition(competition)
    stage = competition.stages.filter(number=1).first()
    if stage and request.POST.get("round", "1") in map(str, range(1, max(1, advancement.last_round_number(stage)) + 1)):
        messages.info(request, "That draft is out of date, because the draw or round has been published already.")
        return redirect(competition.url_for_officials())
    if competition.draft:
        messages.error(
            request, "Nothing was published, because the draft has changed. Check it again, then publish it."
        )
        return redirect("competitions:draft", competition.pk)
    why = "Nothing was published, because an entry, a result or a setting changed after that draft was made."
    try:
        drafts.make_draft(request.user, competition)
    except DeadEnd as dead_end:
        messages.error(request, why)
        return _dead_end_page(request, access, competition, dead_end)
    except (Conflict, Invalid) as refusal:
        messages.error(request, f"{why} {refusal.message}")
        return redirect(competition)
    messages.error(request, f"{why} This is a fresh draft, without any swaps. Check it again, then publish it.")
    return redirect("competitions:draft", competition.pk)


def _dead_end_page(
    request: SignedInRequest, access: Access, competition: Competition, dead_end: DeadEnd
) -> HttpResponse:
    seen = organiser_changes.stage_fingerprint(competition)
    context = {"competition": competition, "rematches": dead_end.rematches, "seen": seen}
    return render_club_page(request, access, "tournaments/competitions/dead_end.html", **context)


def _active_entries(competition: Competition) -> list[Entry]:
    return by_name(competition.entries.filter(waiting=False, withdrew_in=None).prefetch_related("players"))
