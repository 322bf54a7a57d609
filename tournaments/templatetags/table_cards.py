"""Tags that let the board and a private link's page show a team match's cards."""

from typing import Any

from django import template
from django.db.models import F

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.hall.floor import Floor
from tournaments.models import CardLine, Match
from tournaments.results.table_cards import changes
from tournaments.results.table_cards.tally import MatchCards, has_table_cards, load_cards

register = template.Library()
register.filter(changes.score_fingerprint)
register.filter(changes.cards_fingerprint)


@register.filter
def table_cards(match: Match) -> MatchCards | None:
    return load_cards(match) if has_table_cards(match.stage.competition) and not match.online else None


@register.inclusion_tag("tournaments/hall/board_cards.html", takes_context=True)
def cards_for_the_desk(context: template.RequestContext, floor: Floor) -> dict[str, Any]:
    """Show the matches whose cards wait for a scorer: those that are decided, and those with games that came late."""
    if not has_table_cards(floor.competition):
        return {}
    at_tables = (table.score for table in floor.seated)
    held = CardLine.objects.filter(match__stage__competition=floor.competition, attempt=F("match__attempt"), held=True)
    return {
        "decided": [cards for cards in at_tables if isinstance(cards, MatchCards) and cards.is_decided],
        "late": matches_with_sides().filter(pk__in=held.values("match")),
    }
