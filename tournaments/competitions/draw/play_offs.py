"""Drawing play-offs between tied entries, and alerting organisers to ties that hold up a knockout."""

from django.urls import reverse

from core.stale_pages import fingerprint
from tournaments.clubs import notify
from tournaments.clubs.audit_log import audit
from tournaments.competitions.draw.saving import GroupPlan, save_plan
from tournaments.competitions.progress import advancement
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import ties
from tournaments.competitions.standings.ties import Tie
from tournaments.models import Competition, Notice, Side, Stage, User
from tournaments.pairing import brackets


def draw_play_off(actor: User | None, competition: Competition, tie: Tie) -> None:
    """Save a seeded knockout between tied entries. The caller holds the club's lock, and must then call `advance`."""
    first, *later = competition.stages.all()
    number = max(Stage.FIRST_PLAY_OFF, later[-1].number + 1 if later else 0)
    stage = Stage.objects.create(competition=competition, number=number, format=Competition.Format.KNOCKOUT)
    size = len(tie.entries)
    plan = [
        match._replace(label="Play-off" if size == 2 else f"Play-off {match.label.lower()}")
        for match in brackets.knockout(size, third_place=size > 3)
    ]
    seeds = {seed: (tie.group, place) for seed, place in enumerate(tie.places, 1)}
    save_plan(stage, [GroupPlan(1, plan, seeds)], first)
    summary = f"Set a play-off for places {tie.places[0]} to {tie.places[-1]} in {competition}"
    audit(competition.club, actor, "tie.play-off", competition, summary)


def handle_blocking_ties(competition: Competition, *, automatic: bool) -> None:
    """Notify the organisers of any tie that holds up a knockout. With `automatic`, draw its play-off instead.

    If the same entries are still tied after a play-off, the tie is left to an organiser. Otherwise entries that never
    turn up would be given new play-offs for ever.
    """
    if not competition.options.has_finals or not advancement.is_all_played(competition.stages.get(number=1)):
        return
    if not Side.objects.filter(source_stage__competition=competition, entry=None, vacant=False).exists():
        return
    snapshot = Snapshot(competition)
    pending = ties.ties_awaiting_decision(snapshot)
    playing = [tie for tie in pending if automatic and not _times_played_off(snapshot, tie)]
    for tie in playing:
        draw_play_off(None, competition, tie)
    if playing:
        advancement.advance(competition)
    if waiting := [tie for tie in pending if tie not in playing]:
        text = f"Entries are level across the qualifying line in {competition}. Choose, or set a play-off"
        key = f"tie:{competition.pk}:{fingerprint(waiting[-1].ids, _times_played_off(snapshot, waiting[-1]))}"
        path = reverse("competitions:settle-ties", args=[competition.pk])
        notify.send_to_organisers(competition.club, Notice.Kind.DISPUTE, key, text, path)


def _times_played_off(snapshot: Snapshot, tie: Tie) -> int:
    return sum(set(tie.entries) == set(snapshot.entries_in(stage)) for stage in snapshot.play_offs)
