"""Views that type in, correct and submit the cards of a team match's tables."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Access, Actor, Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.views.later_question import asks_about_later, posted_later
from tournaments.models import CardLine, Match, Player
from tournaments.results.forms.table_cards import CardLineForm, TableTotalsForm
from tournaments.results.table_cards import changes, lines, pairs
from tournaments.results.table_cards.tally import MatchCards, TableCard, has_table_cards, load_cards
from tournaments.results.views.corrections import render_preview

Change = Callable[[Later | None], object]


class ShownLine(NamedTuple):
    line: CardLine
    label: str
    #: Each side's players, or else the side's name.
    names: list[str]
    is_surplus: bool


class ShownTable(NamedTuple):
    card: TableCard
    #: Each side's players at the table now.
    seated: list[list[Player]]
    lines: list[ShownLine]


def cards_context(access: Access, match: Match) -> dict[str, Any]:
    """Return what a match's page shows of its tables' cards, which is nothing if the match cannot have any."""
    cards = load_cards(match)
    is_kept = has_table_cards(cards.competition) and not match.online and all(side.entry for side in cards.sides)
    if not (cards.lines or (is_kept and match.state != Match.State.VOID)):
        return {}
    in_a_team = match.is_open and access.has(Power.PLAY) and pairs.find_team(access.user, match) is not None
    return {
        "cards": cards,
        "shown_tables": show_tables(cards),
        "may_keep": is_kept and (access.has(Power.SCORE) or in_a_team),
    }


def show_tables(cards: MatchCards) -> list[ShownTable]:
    seated, surplus = pairs.current_pairs(cards.match), set(cards.surplus)
    return [
        ShownTable(
            card,
            seated.get(card.number, []),
            [
                ShownLine(line, label, lines.name_sides(cards, line), line in surplus)
                for line, label in zip(card.lines, lines.label_lines(card.lines), strict=True)
            ],
        )
        for card in cards.tables
    ]


@login_required
@asks_about_later
def type_totals(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id, Power.PLAY)
    pairs.require_card_keeper(request.user, match)
    form = TableTotalsForm(post_data(request), load_cards(match))

    def change(later: Later | None) -> None:
        changes.set_totals(request.user, match, list(form.totals().values()), form.replacing(), later, form.sent_seen)

    if "more" not in request.POST and form.is_valid():
        with refusals_as_form_errors(form), form.refusals_beside_rows():
            return _make_change(request, access, match, change, "The cards are saved.")
    context = {"match": match, "competition": match.stage.competition, "form": form}
    return render_club_page(request, access, "tournaments/results/table_totals.html", **context)


@login_required
@asks_about_later
def correct_line(request: SignedInRequest, match_id: int, line_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id, Power.PLAY)
    form, change = read_line_form(request, request.user, match, line_id)
    if change:
        with refusals_as_form_errors(form):
            return _make_change(request, access, match, change, "The card is corrected.")
    context = {"match": match, "competition": match.stage.competition, "form": form, "back": match.get_absolute_url()}
    base = "tournaments/clubs/base.html"
    return render_club_page(request, access, "tournaments/results/card_line.html", base=base, **context)


def read_line_form(
    request: HttpRequest, actor: Actor, match: Match, line_id: int
) -> tuple[CardLineForm, Change | None]:
    """Return the form that corrects a line, and the change that it asks for if it was sent and is valid."""
    pairs.require_card_keeper(actor, match)
    cards = load_cards(match)
    form = CardLineForm(post_data(request), cards, changes.find_line(cards, line_id))
    if "remove" in request.POST:
        return form, lambda later: changes.remove_line(actor, match, line_id, later, form.sent_seen)
    if form.is_valid():
        return form, lambda later: changes.correct_line(actor, match, line_id, form.score(), later, form.sent_seen)
    return form, None


@login_required
@require_POST
@asks_about_later
def submit_cards(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id, Power.PLAY)

    def change(later: Later | None) -> None:
        changes.submit_cards(request.user, match, later, request.POST.get("seen"))

    if not access.has(Power.SCORE):
        return _make_change(request, access, match, change, "The score is sent.")
    return _make_change(
        request, access, match, change, "The result is saved.", match.stage.competition.url_for_officials()
    )


@login_required
@require_POST
@asks_about_later
def answer_held(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id, Power.SCORE)
    count, seen = "discard" not in request.POST, request.POST.get("seen")
    if not count:
        changes.answer_held(request.user, match, count, seen=seen)
        messages.success(request, "The late games are discarded.")
        return redirect(match)

    def change(later: Later | None) -> None:
        changes.answer_held(request.user, match, count, later, seen)

    return _make_change(request, access, match, change, "The late games are counted.")


@login_required
@require_POST
def rate_stopped(request: SignedInRequest, match_id: int) -> HttpResponse:
    match = open_match(request.user, match_id, Power.SCORE)[1]
    changes.rate_stopped_match(request.user, match, request.POST.get("seen"))
    messages.success(request, "The games are rated.")
    return redirect(match)


def _make_change(
    request: SignedInRequest, access: Access, match: Match, change: Change, done: str, then: str | None = None
) -> HttpResponse:
    """Make a change to a match's cards, but first show a scorer what it would do to a match that has its result."""
    if match.outcome == Match.Outcome.PLAYED and access.has(Power.SCORE) and "previewed" not in request.POST:
        return render_preview(request, request.user, access, match, change)
    change(posted_later(request))
    messages.success(request, done)
    return redirect(then or match)
