"""Making the draw."""

import random
from collections.abc import Sequence

from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import advancement
from tournaments.competitions.entries import in_seed_order, save_seeds
from tournaments.competitions.processing import up_to_date
from tournaments.competitions.setup import require_draft
from tournaments.errors import Conflict
from tournaments.live_play import live_play
from tournaments.models import Competition, Entry, Match, Side, Stage, User
from tournaments.pairing import brackets


def start(actor: User, competition: Competition) -> None:
    """Seed the entries, make the draw and publish it. Online matches then open by themselves."""
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        require_draft(competition)
        entries = in_seed_order(competition, random.SystemRandom())
        if len(entries) < 2:
            raise Conflict("A draw needs at least two entries.")
        for seed, entry in enumerate(entries, 1):
            entry.seed = seed
        save_seeds(competition, entries)

        stage = Stage.objects.create(competition=competition, number=1, format=competition.format)
        _save_plan(stage, brackets.knockout(len(entries)), entries)
        competition.state, competition.started_at = Competition.State.RUNNING, timezone.now()
        competition.save(update_fields=["state", "started_at"])
        audit(competition.club, actor, "competition.drawn", competition, f"Made the draw for {competition}")


def _save_plan(stage: Stage, plan: Sequence[brackets.Planned], seeded: Sequence[Entry]) -> None:
    """Byes are passed in memory, so that the whole draw is two inserts."""
    competition = stage.competition
    drawn: list[tuple[Match, list[Side]]] = []
    for number, planned in enumerate(plan, 1):
        match = Match(stage=stage, round=planned.round, number=number, label=planned.label, online=competition.online)
        sides = [Side(match=match, position=place, source=slot.source) for place, slot in enumerate(planned.slots)]
        for side, slot in zip(sides, planned.slots, strict=True):
            if slot.source == "seed":
                side.source_rank, side.vacant = slot.number, slot.number > len(seeded)
                side.entry_id = None if side.vacant else seeded[slot.number - 1].pk
            else:
                side.source_match = drawn[slot.number][0]
                advancement.follow(side, *drawn[slot.number])
        advancement.decide(match, sides, competition.match_rule)
        drawn.append((match, sides))
    Match.objects.bulk_create(match for match, _ in drawn)
    Side.objects.bulk_create(side for _, sides in drawn for side in sides)
    for match, _ in drawn:
        if match.online and match.is_open:
            live_play().align(match.pk)
