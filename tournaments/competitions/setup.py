"""Creating a competition, and changing it before the draw."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import engine
from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.competitions.house_rules import validate_rules
from tournaments.models import Club, Competition, User
from tournaments.names import clean_name
from tournaments.pairing.formats import (
    TABLE_ROUNDS,
    Options,
    check_options,
    reset_ignored_options,
)
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme

Kind = Competition.EntryKind


@dataclass(frozen=True, kw_only=True)
class CompetitionSettings:
    """What an organiser chooses."""

    name: str
    format: str = Competition.Format.KNOCKOUT
    preset: str = "all-fours"
    house_rules: Mapping[str, Any] = field(default_factory=dict)
    #: Left empty, it follows from a `players` house rule, or else from the first entry.
    entry_kind: str = ""
    match_rule: MatchRule = field(default_factory=MatchRule)
    options: Options = field(default_factory=Options)
    scheme: Scheme = field(default_factory=Scheme)
    seeding: str = Competition.Seeding.RATING
    online: bool = False
    rated: bool = True


def open_competition(user: User | None, competition_id: int, power: Power = Power.SEE) -> tuple[Access, Competition]:
    competition = find(Competition.objects.select_related("club"), pk=competition_id)
    return require(user, competition.club, power), competition


def current_settings(competition: Competition) -> CompetitionSettings:
    # Until the first entry has settled who plays, the number of players is only the preset's usual one.
    unsettled = () if competition.entry_kind else ("players", "partnerships")
    names = [name for name in engine.PRESETS[competition.preset].house_rules if name not in unsettled]
    return CompetitionSettings(
        name=competition.name,
        preset=competition.preset,
        house_rules={name: competition.rules[name] for name in names},
        entry_kind=competition.entry_kind,
        match_rule=competition.match_rule,
        format=competition.format,
        seeding=competition.seeding,
        # An event that was stored with an option of no effect can still be copied.
        options=reset_ignored_options(competition.format, competition.options, competition.entry_kind),
        scheme=Scheme.from_dict(competition.scheme_values),
        online=competition.online,
        rated=competition.rated,
    )


def create_competition(actor: User, club: Club, plan: CompetitionSettings) -> Competition:
    require(actor, club, Power.ORGANISE)
    competition = Competition(club=club)
    _apply(plan, competition)
    with lock_club(club):
        competition.save()
        audit(club, actor, "competition.created", competition, f"Created {competition}")
    return competition


def change_competition(actor: User, competition: Competition, plan: CompetitionSettings) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        require_draft(competition)
        kind, cap = competition.entry_kind, competition.options.cap
        _apply(plan, competition)
        entered = competition.entries.filter(waiting=False).count()
        if plan.options.cap and plan.options.cap != cap and plan.options.cap < entered:
            raise Conflict(f"{entered} have entered already. Remove some first.", "cap")
        if kind != competition.entry_kind and competition.entries.exists():
            raise Conflict("Remove the entries before you change who plays.", "entry_kind")
        competition.draft = None
        competition.save()
        audit(competition.club, actor, "competition.changed", competition, f"Changed the settings of {competition}")


def delete_competition(actor: User, competition: Competition) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        require_draft(competition)
        if competition.season and competition.season.divisions == [competition]:
            raise Conflict("A season needs a division. Delete the season instead.")
        audit(competition.club, actor, "competition.deleted", competition, f"Deleted {competition}")
        competition.delete()


def amend_competition(actor: User, competition: Competition, name: str, options: Mapping[str, Any]) -> None:
    """What can still change after the draw: the name, and options that no match depends on."""
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        reload_competition(competition)
        before, competition.name = competition.name, clean_name(name)
        competition.option_values = asdict(replace(competition.options, **options))
        competition.save(update_fields=["name", "option_values"])
        audit(competition.club, actor, "competition.changed", competition, f"Changed the settings of {before}")


def reload_competition(competition: Competition) -> None:
    """Read the competition again under the club's lock, in case it changed or went while the caller waited."""
    club = competition.club
    find(Competition.objects.only("pk"), pk=competition.pk)
    competition.refresh_from_db()
    competition.club = club


def require_draft(competition: Competition) -> None:
    reload_competition(competition)
    if competition.state != Competition.State.DRAFT:
        raise Conflict(f"The draw for {competition} has been made.")


def require_drawn(competition: Competition) -> None:
    reload_competition(competition)
    if competition.state == Competition.State.DRAFT:
        raise Conflict(f"The draw for {competition} has not been made.")


def fit_rules(competition: Competition, kind: str, field: str, players: int | None = None) -> None:
    """Seat as many as the format and the entries need. A team fields pairs unless `players` says otherwise."""
    if shape := TABLE_ROUNDS.get(competition.format):
        if kind != Kind.PLAYER:
            raise Invalid("Table rounds are for individual players.", field)
        needed = shape.seats
    else:
        needed = 2 if kind == Kind.PLAYER or (kind == Kind.TEAM and players == 2) else 4
    if players not in (None, needed):
        raise Invalid(f"This does not suit a game for {players} players.", field)
    preset = engine.PRESETS[competition.preset]
    if needed not in preset.players:
        how = "played by pairs" if preset.players == (4,) else f"not played by {needed}"
        raise Invalid(f"{preset.title} is {how}.", field)
    competition.entry_kind = kind
    competition.rules |= {"players": needed, "partnerships": needed == 4}


def _apply(plan: CompetitionSettings, competition: Competition) -> None:
    rules = validate_rules(plan.preset, plan.house_rules)
    if rules.sides != 2 and (plan.format, rules.sides) != (Competition.Format.THREE_HANDED, 3):
        raise Invalid("A match has two sides: two players, or four in partnerships.", "house_rules")
    if plan.online and plan.match_rule.kind == "timed":
        raise Invalid("A timed match is played with real cards.", "online")
    needs_majority = plan.match_rule.kind == "best-of" and plan.match_rule.length > 1
    if plan.format == Competition.Format.THREE_HANDED and needs_majority:
        raise Invalid("Among three, nobody may reach a majority. Choose a race or a set number of games.", "best_of")
    if competition.level and (plan.format != Competition.Format.OWN_FIXTURES or plan.options.groups > 1):
        raise Invalid("This is a division of a season, so its format is the season’s.", "format")
    competition.name = clean_name(plan.name)
    competition.format, competition.seeding = plan.format, plan.seeding
    competition.preset, competition.rules = plan.preset, rules.as_dict()
    competition.match_kind, competition.match_length = plan.match_rule.kind, plan.match_rule.length
    competition.option_values, competition.scheme_values = asdict(plan.options), asdict(plan.scheme)
    competition.online, competition.rated = plan.online, plan.rated

    players = plan.house_rules.get("players")
    implied = Kind.PLAYER if plan.format in TABLE_ROUNDS or players == 2 else Kind.PAIR if players else ""
    if kind := plan.entry_kind or implied:
        fit_rules(competition, kind, "entry_kind", players)
    # Pairs that only a house rule implies are not settled yet, since a first entry that is a team overrules them.
    check_options(plan.format, plan.options, plan.entry_kind if kind == Kind.PAIR else kind)
