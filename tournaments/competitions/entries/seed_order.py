"""The order in which entries are seeded: by hand, by rating or at random."""

import random
from collections.abc import Mapping, Sequence
from statistics import fmean

from core.errors import Invalid
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.setup import require_draft
from tournaments.models import Competition, Entry, Pool, User
from tournaments.models.bulk import update_rows
from tournaments.models.clubs import START_RATING
from tournaments.pairing.seeding import merge_seeds
from tournaments.ratings.leaderboards import current_ratings
from tournaments.ratings.rebuilding import require_up_to_date


def seed_by_hand(actor: User, competition: Competition, seeding: str, seeds: Mapping[int, int | None]) -> None:
    """Save hand-picked seeds, by entry id, and the way in which the unseeded entries are ordered."""
    require(actor, competition.club, Power.ORGANISE)
    given = [seed for seed in seeds.values() if seed]
    if repeated := next((seed for seed in given if given.count(seed) > 1), None):
        raise Invalid(f"Two entries cannot both be seed {repeated}.")
    with lock_club(competition.club):
        require_draft(competition)
        competition.seeding, competition.draft = seeding, None
        competition.save(update_fields=["seeding", "draft"])
        entries = list(competition.entries.all())
        for entry in entries:
            entry.seed = seeds.get(entry.pk, None if entry.seed in given else entry.seed)
        save_seeds(competition, entries)
        audit(competition.club, actor, "competition.seeded", competition, f"Changed the seeding of {competition}")


def save_seeds(competition: Competition, entries: Sequence[Entry]) -> None:
    # The seeds are cleared first, because the database checks that they are unique after each row.
    competition.entries.update(seed=None)
    update_rows(Entry, ["seed"], [(entry.seed, entry.pk) for entry in entries if entry.seed])


def rating_pool(competition: Competition) -> Pool:
    return Pool.PAIRS if competition.rules["partnerships"] else Pool.SINGLES


def entry_ratings(competition: Competition, entries: Sequence[Entry]) -> dict[int, float]:
    """Return each entry's rating, by id, as the mean of its players' ratings."""
    players = (player for entry in entries for player in entry.players.all())
    ratings = current_ratings(competition.club, rating_pool(competition), players)
    squads = {entry.pk: [ratings[player.pk] for player in entry.players.all()] for entry in entries}
    return {pk: fmean(squad or [START_RATING]) for pk, squad in squads.items()}


def order_entries(competition: Competition, rng: random.Random | None = None) -> list[Entry]:
    """Return the entries in the order that a draw would seed them. Without `rng`, nothing is shuffled."""
    entries = list(competition.entries.filter(waiting=False).prefetch_related("players"))
    others = [entry for entry in entries if entry.seed is None]
    if competition.seeding == Competition.Seeding.RATING:
        if rng and others:
            require_up_to_date(competition.club)
        ratings = entry_ratings(competition, others)
        others.sort(key=lambda entry: -ratings[entry.pk])
    elif rng:
        rng.shuffle(others)
    return merge_seeds({entry.seed: entry for entry in entries if entry.seed}, others)
