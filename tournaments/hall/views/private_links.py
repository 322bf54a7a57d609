"""The pages that a player's private link opens, and the page on which an organiser hands a link over."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import Conflict
from core.forms import post_data, refusals_as_form_errors
from core.stale_pages import fingerprint, require_unchanged
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs import players, private_links
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, find, get_access, require
from tournaments.clubs.phone_address import PhoneAddress
from tournaments.clubs.views.rendering import absolute_url, render_club_page
from tournaments.competitions.matches import change_notices
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.hall import desk, player_status, scorepad_json
from tournaments.hall.coming_fixtures import coming_fixtures
from tournaments.hall.views.link_access import get_own_match, private_link_view, render_for_link
from tournaments.models import Player
from tournaments.results import reports
from tournaments.results.forms.matches import TotalsForm


@private_link_view
def home(request: HttpRequest, player: Player, token: str) -> HttpResponse:
    if request.session.get(private_links.SESSION_KEY) != token:
        request.session[private_links.SESSION_KEY] = token
    open_matches, entries = player_status.open_matches(player), player_status.entries_to_check_in(player)
    shown = [*(each.match for each in open_matches), *(entry.competition for entry in entries)]
    return render_for_link(
        request,
        player,
        token,
        "tournaments/hall/link.html",
        keeper=scorepad_json.keeper_key(player),
        changes=change_notices.current_changes(player),
        entries=entries,
        absences=player_status.absences(player),
        open_matches=open_matches,
        fixtures=coming_fixtures(player, shown),
        rests=player_status.current_rests(player),
        late_starts=player_status.late_starts(player),
        last=player_status.last_result(player),
    )


@require_POST
@private_link_view
def check_in(request: HttpRequest, player: Player, token: str, entry_id: int) -> HttpResponse:
    desk.check_self_in(player, find(player.entries.all(), pk=entry_id))
    return redirect("hall:private-link", token)


@private_link_view
def report(request: HttpRequest, player: Player, token: str, match_id: int) -> HttpResponse:
    match = get_own_match(player, match_id)
    if not reports.find_own_side(player, match):
        raise Conflict("Only your team’s captain can report the score.")
    if request.method != "POST" and not match.is_open:
        raise Conflict("That match is not being played now, so it takes no report. If that is wrong, go to the desk.")
    form = TotalsForm(post_data(request), match)
    if form.is_valid():
        with refusals_as_form_errors(form):
            reports.report_score(player, match, form.score(), form.sent_seen)
            return redirect("hall:private-link", token)
    context = {"match": match, "competition": match.stage.competition, "form": form}
    return render_for_link(request, player, token, "tournaments/hall/link_report.html", **context)


@require_POST
@private_link_view
def confirm(request: HttpRequest, player: Player, token: str, match_id: int, entry_id: int) -> HttpResponse:
    reports.confirm_report(player, get_own_match(player, match_id), entry_id, request.POST.get("seen"))
    return redirect("hall:private-link", token)


@require_POST
@private_link_view
def withdraw(request: HttpRequest, player: Player, token: str, match_id: int) -> HttpResponse:
    reports.withdraw_report(player, get_own_match(player, match_id), seen=request.POST.get("seen"))
    messages.success(request, "Your report is withdrawn.")
    return redirect("hall:private-link", token)


def slip(request: HttpRequest, match_id: int) -> HttpResponse:
    """Send whoever scans a score slip's QR code to the form for its score, or explain how to get there.

    The code gives no access by itself. The person must be signed in, or have opened their private link.
    """
    user, player = current_user(request), private_links.player_in_session(request.session)
    match = matches_with_sides().filter(pk=match_id).first()
    access = get_access(user, match.stage.competition.club) if match else None
    is_player = match and access and access.has(Power.PLAY) and reports.find_own_side(user, match)
    if match and access and (is_player or access.has(Power.SCORE)):
        return redirect(match)
    if player and player_status.player_matches(player).filter(pk=match_id).exists():
        return redirect("hall:link-report", private_links.token_for(player), match_id)
    context = {
        "match": match if access and access.has(Power.SEE) else None,
        "player": player,
        "own_page": player and private_links.path_for(player),
    }
    return render(request, "tournaments/hall/link_needed.html", context)


@login_required
def hand_over(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    access = require(request.user, player.club, Power.ORGANISE)
    if player.bot or player.anonymous:
        raise Conflict(f"{player} cannot have a link.")
    if request.method == "POST":
        with lock_club(player.club):
            require_unchanged(request.POST.get("seen"), _link_fingerprint(players.find_player(player_id)), "This link")
            private_links.revoke(request.user, player)
        messages.success(request, "The old link no longer works.")
        return redirect(request.path)
    (path,), address = private_links.hand_out(request.user, [player]), PhoneAddress(request)
    links = {"link": absolute_url(request, path), "code": address.url(path), "seen": _link_fingerprint(player)}
    return render_club_page(request, access, "tournaments/hall/hand_over.html", player=player, address=address, **links)


def _link_fingerprint(player: Player) -> str:
    return fingerprint(private_links.token_for(player))
