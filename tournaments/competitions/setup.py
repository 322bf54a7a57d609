"""Creating a competition, and changing it before the draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import engine
from tournaments.clubs.changes import audit, changing
from tournaments.clubs.names import clean_name
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.errors import Conflict, Invalid
from tournaments.models import Club, Competition, User
from tournaments.pairing.match_rules import MatchRule
from tournaments.web.house_rules import checked_rules

Kind = Competition.EntryKind


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What an organiser chooses."""

    name: str
    format: str = Competition.Format.KNOCKOUT
    preset: str = "all-fours"
    house_rules: Mapping[str, Any] = field(default_factory=dict)
    #: Left empty, it follows from a `players` house rule, or else from the first entry.
    entry_kind: str = ""
    match_rule: MatchRule = field(default_factory=MatchRule)
    seeding: str = Competition.Seeding.RATING
    online: bool = False
    rated: bool = True


def open_competition(user: User | None, competition_id: int, power: Power = Power.SEE) -> tuple[Access, Competition]:
    competition = find(Competition.objects.select_related("club"), pk=competition_id)
    return require(user, competition.club, power), competition


def create_competition(actor: User, club: Club, plan: Plan) -> Competition:
    require(actor, club, Power.ORGANISE)
    competition = Competition(club=club)
    _apply(plan, competition)
    with changing(club):
        competition.save()
        audit(club, actor, "competition.created", competition, f"Created {competition}")
    return competition


def change_competition(actor: User, competition: Competition, plan: Plan) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with changing(competition.club):
        require_draft(competition)
        if plan.entry_kind != competition.entry_kind and competition.entries.exists():
            raise Conflict("Remove the entries before you change who plays.", "entry_kind")
        _apply(plan, competition)
        competition.save()
        audit(competition.club, actor, "competition.changed", competition, f"Changed the settings of {competition}")


def delete_competition(actor: User, competition: Competition) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with changing(competition.club):
        require_draft(competition)
        audit(competition.club, actor, "competition.deleted", competition, f"Deleted {competition}")
        competition.delete()


def reload(competition: Competition) -> None:
    """Read the competition again under the club's lock, in case it changed or went while the caller waited."""
    club = competition.club
    find(Competition.objects.only("pk"), pk=competition.pk)
    competition.refresh_from_db()
    competition.club = club


def require_draft(competition: Competition) -> None:
    reload(competition)
    if competition.state != Competition.State.DRAFT:
        raise Conflict(f"The draw for {competition} has been made.")


def fit_rules(competition: Competition, kind: str, field: str) -> None:
    """Seat two players or two pairs, whichever the entries are."""
    preset, players = engine.PRESETS[competition.preset], 2 if kind == Kind.PLAYER else 4
    if players not in preset.players:
        raise Invalid(f"{preset.title} is played by pairs.", field)
    competition.entry_kind = kind
    competition.rules |= {"players": players, "partnerships": players == 4}


def _apply(plan: Plan, competition: Competition) -> None:
    if plan.format not in Competition.Format.values:
        raise Invalid(f"{plan.format!r} is not one of {', '.join(Competition.Format.values)}.", "format")
    rules = checked_rules(plan.preset, plan.house_rules)
    if rules.sides != 2:
        raise Invalid("A match has two sides: two players, or four in partnerships.", "house_rules")
    competition.name = clean_name(plan.name)
    competition.format, competition.seeding = plan.format, plan.seeding
    competition.preset, competition.rules = plan.preset, rules.as_dict()
    competition.match_kind, competition.match_length = plan.match_rule.kind, plan.match_rule.length
    competition.online, competition.rated = plan.online, plan.rated

    implied = (Kind.PAIR if rules.partnerships else Kind.PLAYER) if "players" in plan.house_rules else ""
    if plan.entry_kind and implied and plan.entry_kind != implied:
        raise Invalid(f"This does not suit a game for {rules.players} players.", "entry_kind")
    if kind := plan.entry_kind or implied:
        fit_rules(competition, kind, "entry_kind")
