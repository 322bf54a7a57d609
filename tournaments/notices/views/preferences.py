"""The pages on which a user chooses their notices and stops their e-mail."""

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.models import User
from tournaments.models.accounts import Revocation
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
        with refusals_as_form_errors(form), transaction.atomic():
            user.muted_notices = [kind for kind, _ in preferences.KINDS if kind not in form.cleaned_data["kinds"]]
            user.time_zone, user.wants_mail = form.cleaned_data["time_zone"], form.cleaned_data["wants_mail"]
            user.save(update_fields=["muted_notices", "time_zone", "wants_mail"])
            email, message = form.cleaned_data["address"].lower(), "Saved."
            if user.email and not email:
                EmailAddress.objects.filter(user=user).delete()
                User.objects.filter(pk=user.pk).update(email="")
                Revocation.record(Revocation.Kind.ADDRESS, user.pk)
            elif email != user.email.lower():
                preferences.change_address(request, user, email)
                message += " Follow the link that is being sent to your new address."
            messages.success(request, message)
            return redirect("notices:settings")
    return render(request, "tournaments/notices/settings.html", {"form": form, "mail_is_on": settings.MAIL_IS_ON})


@csrf_exempt
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Stop a user's e-mail. Mail programs post here with no cookie, so the signed link replaces the CSRF check."""
    user_id = preferences.unsubscribe_signer().unsign(token)
    if request.method == "POST":
        User.objects.filter(pk=user_id).update(wants_mail=False)
    return render(request, "tournaments/notices/unsubscribe.html", {"done": request.method == "POST"})
