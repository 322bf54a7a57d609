"""The page of prizes, and the form that sets the fee and the prize table."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Power
from tournaments.money import pots, terms
from tournaments.money.forms import TermsForm
from tournaments.money.prizes import build_prize_sheet
from tournaments.money.views.rendering import render_money_page


def prizes(request: HttpRequest, **owner_id: int) -> HttpResponse:
    access, owner = pots.open_owner(current_user(request), Power.SEE, **owner_id)
    sheet = build_prize_sheet(owner)
    return render_money_page(request, access, owner, sheet.pot, "prizes", sheet=sheet)


@login_required
def settings(request: SignedInRequest, **owner_id: int) -> HttpResponse:
    access, owner = pots.open_owner(request.user, Power.ORGANISE, **owner_id)
    form = TermsForm(post_data(request), owner)
    if form.is_valid() and "more" not in request.POST:
        with refusals_as_form_errors(form):
            try:
                pot = terms.set_terms(request.user, owner, form.terms, relabel=form.cleaned_data["relabel"])
            except terms.CurrencyInUse:
                form.offers_relabel = True
                raise
            messages.success(request, "The fee and prizes are saved.")
            return redirect(pots.page_of(owner, "balances" if pot.takes_payments else "prizes"))
    has_payments = form.pot is not None and form.pot.payments.standing().exists()
    context = {"form": form, "ticks": terms.count_ticks(owner), "has_payments": has_payments}
    context["entry_kind"] = pots.entered_competitions(owner)[0].entry_kind
    return render_money_page(request, access, owner, form.pot, "settings", **context)
