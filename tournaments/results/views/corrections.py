"""The page on which a scorer checks a correction before it is made."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from tournaments.clubs.permissions import Access
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.views.later_question import render_question
from tournaments.models import Match, User
from tournaments.results.previews import preview_correction


def render_preview(
    request: HttpRequest, user: User, access: Access, match: Match, change: Callable[[Later | None], object]
) -> HttpResponse:
    preview, back = preview_correction(user, match, change), match.get_absolute_url()
    competition = match.stage.competition
    return render_question(request, access, preview.affected, back, preview=preview, competition=competition)
