from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render

from core.forms import conflict_as_message, refusals_as_form_errors
from overview.hosting import accounts
from overview.hosting.forms import ListingForm, SearchForm, SuspensionForm
from overview.hosting.views.access import host_view
from tournaments.accounts.forms import PasswordCheckForm
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import find
from tournaments.clubs.views.rendering import absolute_url
from tournaments.models import Player, User
from tournaments.models.accounts import username_key
from tournaments.models.collation import sort_key

#: What each listing means for an account.
_LISTINGS = (
    ("featured", "Featured", "Their games come first among those to watch in the lobby"),
    ("ordinary", "As usual", "Their public tables are in the lobby"),
    ("hidden", "Hidden", "They can play, but their tables stay out of the lobby, and their chat is off"),
)


@host_view
def account_list(request: SignedInRequest) -> HttpResponse:
    search, found = SearchForm(request.GET), User.objects.order_by("-is_host", "-pk")
    if (sought := search.sought) is None:
        found = found.none()
    elif sought:
        matches = Q(username_key__contains=username_key(sought)) | Q(name__icontains=sought) | Q(email=sought.lower())
        # Someone who is locked out may know only the name that their club lists them by.
        players = Player.objects.filter(sort_key__contains=sort_key(sought) or sought).values("user")
        found = found.filter(matches | Q(pk__in=players))
    page = Paginator(found, 30).get_page(request.GET.get("page"))
    return render(request, "overview/hosting/accounts.html", {"page": page, "search": search})


@host_view
def account_detail(request: SignedInRequest, account_id: int) -> HttpResponse:
    host, user = request.user, find(User.objects.all(), pk=account_id)
    action, seen = request.POST.get("action"), request.POST.get("seen")
    listing, suspension = ListingForm(request.POST), SuspensionForm(request.POST if action == "suspend" else None)
    if listing.is_valid() or suspension.is_valid() or action in ("reinstate", "withdraw"):
        with conflict_as_message(request):
            if listing.is_valid():
                accounts.set_listing(host, user, listing.cleaned_data["listing"], seen)
            elif suspension.is_valid():
                accounts.set_suspended(host, user, True, suspension.cleaned_data["reason"], seen)
            elif action == "reinstate":
                accounts.set_suspended(host, user, False, seen=seen)
            else:
                accounts.withdraw_link(host, user, seen)
            messages.success(request, "Saved.")
        return redirect("hosting:account", account_id)
    context = {
        "subject": user,
        "seen": accounts.status_fingerprint(user),
        "listings": _LISTINGS,
        "suspension": suspension,
        "memberships": user.memberships.select_related("club").order_by("club__sort_key"),
        "open_link": accounts.open_link(user),
        "actions": user.host_actions.select_related("actor")[:10],
    }
    return render(request, "overview/hosting/account.html", context)


@host_view
def one_time_link(request: SignedInRequest, account_id: int) -> HttpResponse:
    """Make a link into an account. It is in the answer itself, because a redirect or a message would be stored."""
    user, form, link = find(User.objects.all(), pk=account_id), PasswordCheckForm(request), None
    if form.is_valid():
        with refusals_as_form_errors(form):
            link = absolute_url(request, accounts.make_link(request.user, user, request.POST.get("seen")))
    context = {"subject": user, "form": form, "link": link, "seen": accounts.status_fingerprint(user)}
    return render(request, "overview/hosting/one_time_link.html", context)


@host_view
def change_host(request: SignedInRequest, account_id: int) -> HttpResponse:
    user, form = find(User.objects.all(), pk=account_id), PasswordCheckForm(request)
    if form.is_valid():
        with refusals_as_form_errors(form):
            accounts.set_host(request.user, user, request.POST.get("is_host") == "yes", request.POST.get("seen"))
            messages.success(request, f"{user} is {'now' if user.is_host else 'no longer'} a host.")
            has_left = user == request.user and not user.is_host
            return redirect("overview:home") if has_left else redirect("hosting:account", account_id)
    context = {"subject": user, "form": form, "seen": accounts.status_fingerprint(user)}
    return render(request, "overview/hosting/change_host.html", context)
