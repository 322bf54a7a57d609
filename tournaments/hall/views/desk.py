"""The desk, where a volunteer checks people in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Conflict, Invalid
from core.forms import post_data, refusals_as_form_errors
from core.refusals import is_from_script
from core.stale_pages import fingerprint
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.namesakes import labels, with_labels
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries.late_entries import starts_in_round
from tournaments.competitions.entries.registration import find_entry
from tournaments.competitions.setup import open_competition
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.hall import desk, table_calls
from tournaments.hall.forms import WalkInForm, parse_marks, parse_single_id, parse_table_number
from tournaments.hall.typed_names import AmbiguousName
from tournaments.models import Competition, Entry, Hall, Player, Side, Single
from tournaments.models.collation import sort_key
from tournaments.money.balances import Balance, list_balances
from tournaments.money.pots import currency_of
from tournaments.pairing.formats import PAIRED_BY_ROUND

_MAX_SUGGESTIONS = 2000


class DeskRow(NamedTuple):
    """A line of the desk's list: an entry, or someone who has no partner yet."""

    label: str
    marked: Entry | Single
    #: The row's money, if the event has a fee. Bots pay nothing, and have none.
    balance: Balance | None

    @property
    def is_paid(self) -> bool:
        return self.balance.is_settled if self.balance else self.marked.paid

    @property
    def players(self) -> list[Player]:
        return list(self.marked.players.all()) if isinstance(self.marked, Entry) else [self.marked.player]

    @property
    def entry(self) -> Entry | None:
        return self.marked if isinstance(self.marked, Entry) else None

    @property
    def names(self) -> str:
        """The names that the desk's search matches, one on each line."""
        title = [self.entry.title] if self.entry and self.entry.title else []
        return "\n".join(title + [player.name for player in self.players])

    @property
    def pin_state(self) -> str:
        return table_calls.pin_fingerprint(self.entry) if self.entry else ""


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show a refusal as a message on the next page. Re-raise it if it is a question, or the request is a script's."""
    try:
        yield
    except (Conflict, Invalid) as refusal:
        if refusal.is_question or is_from_script(request):
            raise
        messages.error(request, refusal.message)


@login_required
@asks_before_interrupting
def desk_page(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(request.user, competition_id, Power.SCORE)
    if not Hall.objects.filter(competition=competition).exists():
        return redirect("hall:settings", competition.pk)
    form = WalkInForm(post_data(request))
    if form.is_valid():
        try:
            with refusals_as_form_errors(form):
                names, paid = form.cleaned_data["names"], form.cleaned_data["paid"]
                added = desk.check_in_by_name(
                    request.user, competition, names, paid, answers=form.answers, interrupt=wants_interrupt(request)
                )
                messages.success(request, _describe_check_in(added))
                return redirect(request.path)
        except AmbiguousName as question:
            context = {"competition": competition, "question": question, "candidates": with_labels(question.candidates)}
            return render_club_page(request, access, "tournaments/hall/ambiguous_name.html", form=form, **context)
    return render_club_page(request, access, "tournaments/hall/desk.html", form=form, **_desk_context(competition))


@login_required
@require_POST
@asks_before_interrupting
def mark(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = find_entry(entry_id)
    require(request.user, entry.competition.club, Power.SCORE)
    with refusals_as_messages(request):
        marks, seen = parse_marks(request.POST), request.POST.get("seen")
        marked = desk.mark_entry(request.user, entry, interrupt=wants_interrupt(request), seen=seen, **marks)
        if entry.absent and not marked.absent:
            messages.success(request, _describe_check_in(marked))
    return _back_to_desk(request, entry.competition)


@login_required
@require_POST
def mark_single(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.SCORE)
    with refusals_as_messages(request):
        single_id, marks = parse_single_id(request.POST), parse_marks(request.POST)
        desk.mark_single(request.user, competition, single_id, seen=request.POST.get("seen"), **marks)
    return _back_to_desk(request, competition)


@login_required
@require_POST
def remove_single(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    with refusals_as_messages(request):
        desk.remove_single(request.user, competition, parse_single_id(request.POST))
    return _back_to_desk(request, competition)


@login_required
@require_POST
def pin(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = find_entry(entry_id)
    require(request.user, entry.competition.club, Power.ORGANISE)
    with refusals_as_messages(request):
        table = parse_table_number(request.POST)
        table_calls.pin_entry(request.user, entry, table, request.POST.get("seen"))
        messages.success(request, f"Pinned {entry} to table {table}." if table else f"Unpinned {entry}.")
    return _back_to_desk(request, entry.competition)


@login_required
@require_POST
@asks_before_interrupting
def draw_partners(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    with refusals_as_messages(request):
        seen = request.POST.get("seen")
        drawn = desk.draw_partners(request.user, competition, seen, interrupt=wants_interrupt(request))
        messages.success(request, f"Drawn together: {'; '.join(map(str, drawn))}.")
    return _back_to_desk(request, competition)


@login_required
@require_POST
def close_desk(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    with refusals_as_messages(request):
        desk.close_desk(request.user, competition, request.POST.get("seen"))
        return redirect("competitions:draft", competition.pk)
    return _back_to_desk(request, competition)


def _back_to_desk(request: HttpRequest, competition: Competition) -> HttpResponse:
    return HttpResponse(status=204) if is_from_script(request) else redirect("hall:desk", competition.pk)


def _describe_check_in(added: Entry | Single) -> str:
    """Return the message that tells the desk what happens next for someone who has just checked in."""
    if isinstance(added, Single):
        return f"{added} is waiting for a partner."
    if added.waiting:
        return f"On the waiting list: {added}."
    if first_round := starts_in_round(added):
        return f"Checked in: {added}. They start in round {first_round}."
    has_rounds = added.competition.format in PAIRED_BY_ROUND and added.competition.state != Competition.State.DRAFT
    if has_rounds and not Side.objects.filter(Q(entry=added) | Q(partner=added)).exists():
        return f"Checked in: {added}. The last round has been paired, so they have no match."
    return f"Checked in: {added}."


def _desk_context(competition: Competition) -> dict[str, Any]:
    hall = desk.get_hall(competition)
    entries, singles = list(competition.entries.prefetch_related("players")), list(desk.unpaired_singles(hall))
    marked: list[Entry | Single] = [*entries, *singles]
    subjects: list[Entry | Player] = [*entries, *(single.player for single in singles)]
    pot = desk.pot_at_desk(competition)
    balances = {balance.subject: balance for balance in (list_balances(pot) if pot else ())}
    rows = list(map(DeskRow, labels(subjects), marked, map(balances.get, subjects)))
    expected, (no_shows, alone) = [entry for entry in entries if not entry.withdrew_in], desk.left_out_of_draw(hall)
    known = competition.club.players.filter(bot="", anonymous=False).values_list("name", flat=True)
    teams = competition.club.teams.values_list("name", flat=True) if competition.entry_kind == "team" else ()
    return {
        "competition": competition,
        "hall": hall,
        "rows": sorted(rows, key=lambda row: sort_key(row.label)),
        "expected": len(expected),
        "here": sum(entry.checked_in for entry in expected),
        "paid": sum(row.is_paid for row in rows if row.entry),
        "pot": pot,
        "currency": pot and currency_of(pot),
        "received": sum(balance.paid for balance in balances.values()),
        "owed": sum(balance.owes for balance in balances.values()),
        "no_shows": no_shows,
        "alone": alone,
        "seen_alone": fingerprint(alone),
        "seen_left_out": fingerprint(no_shows, alone),
        "paid_alone": set(hall.singles.filter(paid=True).values_list("player", flat=True)),
        "known": dict.fromkeys([*teams, *known[:_MAX_SUGGESTIONS]]),
    }
