"""Taking entries and putting them in order."""

import random
from collections.abc import Mapping, Sequence
from statistics import fmean

from tournaments.clubs.changes import audit, changing
from tournaments.clubs.names import clean_name
from tournaments.clubs.permissions import Power, find, require
from tournaments.competitions.setup import Kind, fit_rules, require_draft
from tournaments.errors import Conflict, Invalid
from tournaments.models import Competition, Entrant, Entry, Player, Pool, User
from tournaments.pairing.seeding import merge_seeds
from tournaments.ratings.leaderboard import present_ratings

MAX_ENTRIES = 1024
_SIZES: Mapping[str, int] = {Kind.PLAYER: 1, Kind.PAIR: 2}


def enter(
    actor: User, competition: Competition, players: Sequence[Player], *, title: str = "", seed: int | None = None
) -> Entry:
    """An organiser can enter anyone. A member can enter themselves, with a partner if it is for pairs."""
    require(actor, competition.club, Power.ORGANISE if seed else _power_over(actor, players))
    title = title and clean_name(title)
    with changing(competition.club):
        require_draft(competition)
        _check_size(competition, players)
        if entered := Entrant.objects.filter(competition=competition, player__in=players).first():
            raise Conflict(f"{entered.player} has already entered.", "players")
        if competition.entries.count() >= MAX_ENTRIES:
            raise Conflict(f"A competition takes at most {MAX_ENTRIES:,} entries.")
        if seed is not None and competition.entries.filter(seed=seed).exists():
            raise Conflict(f"Another entry is already seed {seed}.", "seed")
        entry = Entry.objects.create(competition=competition, title=title, seed=seed)
        Entrant.objects.bulk_create(Entrant(competition=competition, entry=entry, player=player) for player in players)
        audit(competition.club, actor, "entry.added", competition, f"Entered {entry} in {competition}")
    return entry


def remove_entry(actor: User, entry: Entry) -> None:
    competition = entry.competition
    require(actor, competition.club, _power_over(actor, list(entry.players.all())))
    with changing(competition.club):
        require_draft(competition)
        audit(competition.club, actor, "entry.removed", competition, f"Took {entry} out of {competition}")
        entry.delete()


def find_entry(entry_id: int) -> Entry:
    return find(Entry.objects.select_related("competition__club"), pk=entry_id)


def seed_by_hand(actor: User, competition: Competition, seeding: str, seeds: Mapping[int, int | None]) -> None:
    """Set the seeds of entries, given by id, and how those without one are ordered."""
    require(actor, competition.club, Power.ORGANISE)
    given = [seed for seed in seeds.values() if seed]
    if repeated := next((seed for seed in given if given.count(seed) > 1), None):
        raise Invalid(f"Two entries cannot both be seed {repeated}.")
    with changing(competition.club):
        require_draft(competition)
        competition.seeding = seeding
        competition.save(update_fields=["seeding"])
        entries = list(competition.entries.all())
        for entry in entries:
            entry.seed = seeds.get(entry.pk)
        save_seeds(competition, entries)
        audit(competition.club, actor, "competition.seeded", competition, f"Changed the seeding of {competition}")


def save_seeds(competition: Competition, entries: Sequence[Entry]) -> None:
    # Cleared first, because the database checks that seeds are unique row by row.
    competition.entries.update(seed=None)
    Entry.objects.bulk_update([entry for entry in entries if entry.seed], ["seed"])


def strengths(competition: Competition, entries: Sequence[Entry]) -> dict[int, float]:
    """Each entry's rating by id: the mean of its players'."""
    pool = Pool.SINGLES if competition.entry_kind == Kind.PLAYER else Pool.PAIRS
    ratings = present_ratings(competition.club, pool, (player for entry in entries for player in entry.players.all()))
    return {entry.pk: fmean(ratings[player.pk] for player in entry.players.all()) for entry in entries}


def in_seed_order(competition: Competition, chance: random.Random | None = None) -> list[Entry]:
    """The entries as a draw made now would seed them. Without `chance`, a random order is left unshuffled."""
    entries = list(competition.entries.prefetch_related("players"))
    others = [entry for entry in entries if entry.seed is None]
    if competition.seeding == Competition.Seeding.RATING:
        strength = strengths(competition, others)
        others.sort(key=lambda entry: -strength[entry.pk])
    elif chance:
        chance.shuffle(others)
    return merge_seeds({entry.seed: entry for entry in entries if entry.seed}, others)


def _power_over(actor: User, players: Sequence[Player]) -> Power:
    return Power.PLAY if any(player.user_id == actor.pk for player in players) else Power.ORGANISE


def _check_size(competition: Competition, players: Sequence[Player]) -> None:
    if len(set(players)) != len(players):
        raise Invalid("A pair needs two different players.", "players")
    if not competition.entry_kind and len(players) in (1, 2):
        fit_rules(competition, Kind.PLAYER if len(players) == 1 else Kind.PAIR, "players")
        competition.save(update_fields=["entry_kind", "rules"])
    size = _SIZES.get(competition.entry_kind)
    if len(players) != size:
        wanted = {1: "one player", 2: "two players", None: "one or two players"}[size]
        raise Invalid(f"An entry in {competition} is {wanted}.", "players")
