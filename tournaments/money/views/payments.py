"""The pages on which officials see who owes, record amounts and print the statement."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.namesakes import with_labels
from tournaments.clubs.permissions import Power
from tournaments.money import payments, pots
from tournaments.money.balances import find_balance, key_of
from tournaments.money.forms import PaymentForm
from tournaments.money.statement import Statement
from tournaments.money.views.rendering import render_money_page


@login_required
def balances(request: SignedInRequest, **owner_id: int) -> HttpResponse:
    access, owner = pots.open_owner(request.user, Power.SCORE, **owner_id)
    if (pot := pots.find_pot(owner)) is None:
        return redirect(pots.page_of(owner, "prizes"))
    record = Statement(pot)
    sections = {
        "Still to pay": [row for row in record.balances if row[1].owes],
        "Paid more than is due": [row for row in record.balances if row[1].credit],
        "Nothing to pay": [row for row in record.balances if not (row[1].owes or row[1].credit)],
    }
    return render_money_page(request, access, owner, pot, "balances", statement=record, sections=sections)


@login_required
def statement(request: SignedInRequest, **owner_id: int) -> HttpResponse:
    access, owner = pots.open_owner(request.user, Power.SCORE, **owner_id)
    if (pot := pots.find_pot(owner)) is None:
        return redirect(pots.page_of(owner, "prizes"))
    return render_money_page(request, access, owner, pot, "statement", statement=Statement(pot))


@login_required
def balance_detail(request: SignedInRequest, pot_id: int, balance: str) -> HttpResponse:
    access, pot = pots.open_pot(request.user, pot_id, Power.SCORE)
    found, owner = find_balance(pot, balance), pot.owner
    form = PaymentForm(post_data(request), pot, found)
    back = (
        redirect("hall:desk", owner.pk)
        if "desk" in request.GET and pot.competition_id
        else redirect(pots.page_of(owner, "balances"))
    )
    if form.is_valid():
        with refusals_as_form_errors(form):
            amount, kind, note, payer = (form.cleaned_data[name] for name in ("amount", "kind", "note", "payer"))
            seen = request.POST.get("seen")
            saved = payments.record_payment(request.user, pot, payer or found.key, amount, kind, note=note, seen=seen)
            messages.success(request, f"Recorded {payments.describe_payment(saved, str)}.")
            return back
    history = payments.with_payers(payments.payments_of(pot, found)).order_by("-pk")
    context = {
        "balance": found,
        "form": form,
        "back": back.url,
        "history": [(payments.payer_names(payment), payment) for payment in history],
        "by_payer": [(label, found.totals.paid[payer]) for payer, label in with_labels(found.payers)],
    }
    return render_money_page(request, access, owner, pot, "balance", **context)


@login_required
@require_POST
def pay_in_full(request: SignedInRequest, pot_id: int, balance: str) -> HttpResponse:
    pot = pots.open_pot(request.user, pot_id, Power.SCORE)[1]
    with conflict_as_message(request):
        payments.set_settled(request.user, pot, balance, True, request.POST.get("seen"))
        messages.success(request, f"Paid in full: {find_balance(pot, balance)}.")
    return redirect(pots.page_of(pot.owner, "balances"))


@login_required
@require_POST
def take_back(request: SignedInRequest, payment_id: int) -> HttpResponse:
    payment = payments.find_payment(payment_id)
    with conflict_as_message(request):
        payments.take_back_payment(request.user, payment)
        messages.success(request, f"Took back {payments.describe_payment(payment, str)}.")
    return redirect("money:balance", payment.pot_id, key_of(payment.shares.all()[0].payer))
