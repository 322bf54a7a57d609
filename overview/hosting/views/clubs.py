from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from core.forms import conflict_as_message
from overview import directory
from overview.hosting import clubs
from overview.hosting.forms import ListingForm, SearchForm, SuspensionForm
from overview.hosting.site_texts import load_texts
from overview.hosting.views.access import host_view
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import find
from tournaments.models import Club, Role

#: What each listing means for a club.
_LISTINGS = (
    ("featured", "Featured", "On the front page, and in the list of clubs"),
    ("ordinary", "Listed", "Only in the list of clubs"),
    ("hidden", "Hidden", "Only its members can see it, whatever its owners choose"),
)


@host_view
def club_list(request: SignedInRequest) -> HttpResponse:
    search = SearchForm(request.GET)
    found = directory.with_player_counts(directory.search_clubs(Club.objects.all(), search.sought))
    page = Paginator(found.order_by("-pk"), 30).get_page(request.GET.get("page"))
    context = {"page": page, "search": search, "has_contact": bool(load_texts()["contact"])}
    return render(request, "overview/hosting/clubs.html", context)


@host_view
def club_detail(request: SignedInRequest, slug: str) -> HttpResponse:
    host, club = request.user, find(directory.with_player_counts(Club.objects.all()), slug=slug)
    action, seen = request.POST.get("action"), request.POST.get("seen")
    listing, suspension = ListingForm(request.POST), SuspensionForm(request.POST if action == "suspend" else None)
    if listing.is_valid() or suspension.is_valid() or action == "reinstate":
        with conflict_as_message(request):
            if listing.is_valid():
                clubs.set_listing(host, club, listing.cleaned_data["listing"], seen)
            elif suspension.is_valid():
                clubs.set_suspended(host, club, True, suspension.cleaned_data["reason"], seen)
            else:
                clubs.set_suspended(host, club, False, seen=seen)
            messages.success(request, "Saved.")
        return redirect("hosting:club", slug)
    context = {
        "subject": club,
        "seen": clubs.status_fingerprint(club),
        "listings": _LISTINGS,
        "suspension": suspension,
        "owners": [each.user for each in club.memberships.filter(role=Role.OWNER).select_related("user")],
        "actions": club.host_actions.select_related("actor")[:10],
    }
    return render(request, "overview/hosting/club.html", context)
