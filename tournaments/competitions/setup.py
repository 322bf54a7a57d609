"""Creating a competition and changing its settings."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any

import engine
from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.competitions import duplicate
from tournaments.competitions.details import DETAILS, apply_details
from tournaments.competitions.house_rules import validate_rules
from tournaments.competitions.other_game import SEATING_RULES, clean_game_name, validate_seating
from tournaments.live_play import live_play
from tournaments.models import Club, Competition, Payment, User
from tournaments.models.competitions import OTHER_GAME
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
    """Everything that an organiser chooses when creating a competition."""

    name: str
    format: str = Competition.Format.KNOCKOUT
    preset: str = "all-fours"
    #: What the club calls its game, if the preset is `other`.
    game_name: str = ""
    house_rules: Mapping[str, Any] = field(default_factory=dict)
    #: If empty, the kind is taken from the `players` house rule, or else from the first entry.
    entry_kind: str = ""
    match_rule: MatchRule = field(default_factory=MatchRule)
    options: Options = field(default_factory=Options)
    scheme: Scheme = field(default_factory=Scheme)
    seeding: str = Competition.Seeding.RATING
    online: bool = False
    rated: bool = True

    starts_at: datetime | None = None
    venue: str = ""
    description: str = ""
    entries_close_at: datetime | None = None
    #: When play ends in a duplicate against bots.
    closes_at: datetime | None = None


def open_competition(user: User | None, competition_id: int, power: Power = Power.SEE) -> tuple[Access, Competition]:
    competition = find(Competition.objects.select_related("club"), pk=competition_id)
    return require(user, competition.club, power), competition


def current_settings(competition: Competition) -> CompetitionSettings:
    # If the entry kind is not set yet, `players` and `partnerships` are only the preset's defaults. Leave them out, or
    # they would be taken for the organiser's choice and would set the entry kind.
    unsettled = () if competition.entry_kind else SEATING_RULES
    known = engine.PRESETS[competition.preset].house_rules if competition.has_rules else SEATING_RULES
    names = [name for name in known if name not in unsettled]
    copied = ("name", "format", "preset", "game_name", "entry_kind", "match_rule", "seeding", "online", "rated")
    return CompetitionSettings(
        **{name: getattr(competition, name) for name in (*copied, *DETAILS, "closes_at")},
        house_rules={name: competition.rules[name] for name in names},
        # Drop options that do not apply to the format. Otherwise `check_options` would refuse a copy of an event that
        # was stored with one.
        options=reset_ignored_options(competition.format, competition.options, competition.entry_kind),
        scheme=Scheme.from_dict(competition.scheme_values),
    )


def build_competition(club: Club, settings: CompetitionSettings) -> Competition:
    """Return an unsaved competition with these settings, or refuse them with the reason."""
    competition = Competition(club=club)
    _apply_settings(settings, competition)
    return competition


def create_competition(actor: User, club: Club, settings: CompetitionSettings) -> Competition:
    require(actor, club, Power.ORGANISE)
    competition = build_competition(club, settings)
    with lock_club(club):
        competition.save()
        audit(club, actor, "competition.created", competition, f"Created {competition}")
    return competition


def change_competition(actor: User, competition: Competition, settings: CompetitionSettings) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        require_draft(competition)
        kind, cap = competition.entry_kind, competition.options.cap
        _apply_settings(settings, competition)
        entered = competition.entries.filter(waiting=False).count()
        if settings.options.cap and settings.options.cap != cap and settings.options.cap < entered:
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
        if Payment.objects.filter(pot__competition=competition).received():
            raise Conflict(f"{competition} holds payments. Record their refunds first, under Who owes.")
        audit(competition.club, actor, "competition.deleted", competition, f"Deleted {competition}")
        competition.delete()


def amend_competition(
    actor: User, competition: Competition, name: str | None, options: Mapping[str, Any], **details: Any
) -> None:
    """Change what may change after the draw: the name, any of `DETAILS`, and options that no match depends on."""
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        reload_competition(competition)
        before = competition.name
        apply_details(competition, before if name is None else clean_name(name), details)
        competition.option_values = asdict(replace(competition.options, **options))
        duplicate.set_closing_time(competition, details.get("closes_at", competition.closes_at))
        competition.save(update_fields=["name", "option_values", "sequence", "closes_at", *DETAILS])
        if competition.is_duplicate and competition.state != Competition.State.DRAFT:
            live_play().sync_duplicate(competition)
        audit(competition.club, actor, "competition.changed", competition, f"Changed the settings of {before}")


def reload_competition(competition: Competition) -> None:
    """Reload the competition under the club's lock, in case it was changed or deleted while the caller waited."""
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
    """Set the entry kind and the number of players at a table. A team fields pairs unless `players` is 2."""
    if shape := TABLE_ROUNDS.get(competition.format):
        if kind != Kind.PLAYER:
            raise Invalid("Table rounds are for individual players.", field)
        needed = shape.seats
    elif competition.is_duplicate and kind == Kind.TEAM:
        raise Invalid("A duplicate is for players or pairs.", field)
    elif competition.is_duplicate and kind == Kind.PLAYER:
        # At a table of four, each player has a bot as partner.
        needed = players or (2 if 2 in engine.PRESETS[competition.preset].players else 4)
    else:
        needed = 2 if kind == Kind.PLAYER or (kind == Kind.TEAM and players == 2) else 4
    if players not in (None, needed):
        raise Invalid(f"These entries play with {needed} at a table, but the rules are for {players} players.", field)
    if competition.has_rules and needed not in (preset := engine.PRESETS[competition.preset]).players:
        how = "played by pairs" if preset.players == (4,) else f"not played by {needed}"
        raise Invalid(f"{preset.title} is {how}.", field)
    competition.entry_kind = kind
    competition.rules |= {"players": needed, "partnerships": needed == 4}


def _validate_game(settings: CompetitionSettings) -> engine.Rules:
    if settings.match_rule.is_hands and settings.options.tables > 1:
        raise Invalid("A match of hands is played at one table.", "tables")
    if settings.preset == OTHER_GAME:
        if settings.online or settings.format == Competition.Format.DUPLICATE:
            raise Invalid("The site does not know this game’s rules, so it is played with real cards.", "online")
        return validate_seating(settings.house_rules)
    rules = validate_rules(settings.preset, settings.house_rules)
    if rules.hands:
        raise Invalid("In a competition, give `hands` as the kind of match, and not as a house rule.", "house_rules")
    return rules


def _apply_settings(settings: CompetitionSettings, competition: Competition) -> None:
    rules = _validate_game(settings)
    if rules.sides != 2 and (settings.format, rules.sides) != (Competition.Format.THREE_HANDED, 3):
        raise Invalid("A match has two sides: two players, or four in partnerships.", "house_rules")
    if settings.online and settings.match_rule.kind == "timed":
        raise Invalid("A timed match is played with real cards.", "online")
    needs_majority = settings.match_rule.kind == "best-of" and settings.match_rule.length > 1
    if settings.format == Competition.Format.THREE_HANDED and needs_majority:
        raise Invalid("Three players may not reach a majority. Choose a race or a set number of games.", "best_of")
    if competition.level and (settings.format != Competition.Format.OWN_FIXTURES or settings.options.groups > 1):
        raise Invalid("This is a division of a season, so its format is the season’s.", "format")
    apply_details(competition, clean_name(settings.name), {name: getattr(settings, name) for name in DETAILS})
    competition.format, competition.seeding = settings.format, settings.seeding
    competition.preset, competition.game_name = settings.preset, clean_game_name(settings.preset, settings.game_name)
    competition.rules = {
        name: value for name, value in rules.as_dict().items() if competition.has_rules or name in SEATING_RULES
    }
    competition.match_kind, competition.match_length = settings.match_rule.kind, settings.match_rule.length
    competition.option_values, competition.scheme_values = asdict(settings.options), asdict(settings.scheme)
    competition.online, competition.rated = settings.online, settings.rated
    if competition.is_duplicate:
        duplicate.fit_settings(competition)
    duplicate.set_closing_time(competition, settings.closes_at)

    players = settings.house_rules.get("players")
    implied = Kind.PLAYER if settings.format in TABLE_ROUNDS or players == 2 else Kind.PAIR if players else ""
    if kind := settings.entry_kind or implied:
        fit_rules(competition, kind, "entry_kind", players)
    # A house rule of four players implies pairs, but the first entry may yet be a team. So options for teams are
    # refused only if pairs were chosen outright.
    check_options(settings.format, settings.options, settings.entry_kind if kind == Kind.PAIR else kind)
