"""A template tag that shows one match in a bracket or a round.

A large round has hundreds of matches, and a result changes one of them. So a box is rendered from plain values alone,
and its markup is reused for as long as those values stay the same.
"""

from functools import lru_cache
from typing import NamedTuple

from django import template
from django.utils import formats, timezone
from django.utils.safestring import SafeString

from tournaments.clubs.permissions import Power
from tournaments.competitions.snapshots import MatchSnapshot, SideSnapshot
from tournaments.templatetags.match_times import match_time

register = template.Library()


class BoxSide(NamedTuple):
    name: str
    entry_id: int | None
    partner_id: int | None
    seed: int | None
    won: bool
    figure: str
    #: The words that stand in place of the figure, if the side did not come.
    absence: str


class MatchBox(NamedTuple):
    id: int
    state: str
    outcome: str
    sides: tuple[BoxSide, ...]
    in_bracket: bool
    is_draft: bool
    #: The line below the sides, or "" if there is none.
    status: str
    table_url: str
    can_score: bool


@register.simple_tag(takes_context=True)
def match_box(context: template.Context, match: MatchSnapshot) -> SafeString:
    is_draft, access = bool(context.get("is_draft")), context.get("access")
    is_open, called_off = match.is_open and not is_draft, match.state == "void" and match.entries
    box = MatchBox(
        match.id,
        match.state,
        match.outcome,
        tuple(_box_side(match, side) for side in match.sides),
        in_bracket=bool(context["tab"].stage),
        is_draft=is_draft,
        status=_open_status(context, match) if is_open else "Called off" if called_off else "",
        table_url=context["watch_links"].get(match.id, "") if is_open else "",
        can_score=bool(is_open and access and access.has(Power.SCORE)),
    )
    assert context.template is not None
    return _render(context.template.engine.get_template("tournaments/competitions/match_box.html"), box)


@lru_cache(maxsize=2048)
def _render(markup: template.Template, box: MatchBox) -> SafeString:
    return markup.render(template.Context({"box": box}))


def _box_side(match: MatchSnapshot, side: SideSnapshot) -> BoxSide:
    entry, was_absent = side.entry, side.absent and match.state == "done"
    return BoxSide(
        side.name,
        entry_id=entry.id if entry else None,
        partner_id=side.partner.id if side.partner else None,
        seed=entry.seed if entry else None,
        won=entry is not None and entry.id == match.winner_id,
        figure=side.figure,
        absence="" if not was_absent else "one absent" if side.came_alone else "absent",
    )


def _open_status(context: template.Context, match: MatchSnapshot) -> str:
    if match.state != "ready":
        return "In play" if match.state == "playing" else match.state.capitalize()
    if match.postponed:
        return "Postponed"
    if match.starts_at is None:
        return "Online" if match.online else "To play"
    if match.online:
        return match_time(context, match, match.starts_at, "j M, H:i T")
    return formats.date_format(timezone.localtime(match.starts_at), "j M, H:i")
