from django.contrib.auth.decorators import login_required
from django.http import HttpResponse

from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power
from tournaments.clubs.phone_address import PhoneAddress
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.setup import open_competition


@login_required
def poster(request: SignedInRequest, competition_id: int) -> HttpResponse:
    """Show an event's poster, whose QR code opens the event's page."""
    access, competition = open_competition(request.user, competition_id, Power.SCORE)
    address = PhoneAddress(request)
    context = {"competition": competition, "address": address, "link": address.url(competition.get_absolute_url())}
    return render_club_page(request, access, "tournaments/competitions/sharing/poster.html", **context)
