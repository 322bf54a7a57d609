from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.notices import preferences
from tournaments.notices.forms import PreferencesForm


@login_required
def notice_settings(request: SignedInRequest) -> HttpResponse:
    user = request.user
    kinds = [kind for kind, _ in preferences.KINDS if kind not in user.muted_notices]
    initial = {"kinds": kinds, "time_zone": user.time_zone, "address": user.email, "wants_mail": user.wants_mail}
    form = PreferencesForm(post_data(request), initial=initial)
    form.fields["address"].disabled = form.fields["wants_mail"].disabled = not settings.MAIL_IS_ON
    if form.is_valid():
        with refusals_as_form_errors(form):
            asked = preferences.save(user, **form.cleaned_data)
            messages.success(
                request, "Saved. Follow the link that is being sent to your new address." if asked else "Saved."
            )
            return redirect("notices:settings")
    return render(request, "tournaments/notices/settings.html", {"form": form, "mail_is_on": settings.MAIL_IS_ON})


def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link changes nothing, since mail scanners open them all."""
    _, address = preferences.read_address_link(token)
    if request.method == "POST":
        preferences.confirm_address(token)
    return render(request, "tournaments/notices/by_link.html", {"address": address, "done": request.method == "POST"})


@csrf_exempt
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A mail program posts here with no page and no cookie; the signed link is the proof."""
    preferences.read_unsubscribe_link(token)
    if request.method == "POST":
        preferences.unsubscribe(token)
    return render(request, "tournaments/notices/by_link.html", {"done": request.method == "POST"})
