"""Moves each player's rating changes from a row apiece into packed chunks."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from struct import Struct
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

PACKED_CHANGE, CHANGES_PER_CHUNK = Struct("<qqIBddIddd"), 100
OUTCOMES = ("won", "drew", "lost")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def pack(played_at: datetime, result_id: int, games: int, outcome: str, *step: float) -> bytes:
    time = (played_at - EPOCH) // timedelta(microseconds=1)
    return PACKED_CHANGE.pack(time, result_id, games, OUTCOMES.index(outcome), *step)


def pack_changes(apps: Any, schema_editor: Any) -> None:
    ledgers, players, changes, chunks = (
        apps.get_model("tournaments", name).objects for name in ("Ledger", "Player", "RatingChange", "RatingChunk")
    )
    # A rebuild that was under way starts again.
    ledgers.filter(state="draft").update(state="retired", worker="")
    fields = ("played_at", "result", "games", "outcome", "before", "after", "games_before", "won", "expected", "k")
    for ledger in ledgers.filter(state="current"):
        for player in players.filter(club=ledger.club_id).only("pk"):
            runs = defaultdict(list)
            own = changes.filter(player=player).order_by("pk")
            for ledger_id, pool, *change in own.values_list("ledger", "pool", *fields):
                if ledger_id == ledger.pk:
                    runs[pool].append(change)
            for pool, run in runs.items():
                starts = [number * CHANGES_PER_CHUNK for number in range(max(len(run) // CHANGES_PER_CHUNK, 1))]
                for start, end in pairwise([*starts, len(run)]):
                    part = run[start:end]
                    span = {"starts_at": part[0][0], "ends_at": part[-1][0], "last_result": part[-1][1]}
                    packed = b"".join(pack(*change) for change in part)
                    chunks.create(ledger=ledger, player=player, pool=pool, changes=packed, **span)


def forget_old_model(apps: Any, schema_editor: Any) -> None:
    apps.get_model("contenttypes", "ContentType").objects.filter(app_label="tournaments", model="ratingchange").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("contenttypes", "0002_remove_content_type_name"),
        ("tournaments", "0020_count_a_team_halls_real_tables"),
    ]
    operations = [
        migrations.CreateModel(
            name="RatingChunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pool", models.CharField(choices=[("singles", "Singles"), ("pairs", "Pairs")], max_length=8)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("last_result", models.PositiveBigIntegerField()),
                ("changes", models.BinaryField()),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.ledger",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rating_chunks",
                        to="tournaments.player",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["ledger", "ends_at", "last_result"], name="chunks_in_order"),
                    models.Index(fields=["player", "ledger"], name="chunks_of_a_player"),
                ]
            },
        ),
        migrations.RunPython(pack_changes),
        migrations.DeleteModel(name="RatingChange"),
        migrations.RunPython(forget_old_model),
    ]
