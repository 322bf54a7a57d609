from collections import defaultdict
from datetime import UTC, date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

import django.db.models.deletion
from django.db import migrations, models


def find_dates(apps: Any, schema_editor: Any) -> None:
    """Give `played_on` to each result that was stored as a midnight, which is how a date without a time was kept.

    The midnight is in the zone that the club had when the result was entered or corrected, or in its season's zone.
    The audit log has the club's earlier zones, so a date that a change of zone has already moved is put back.
    """
    for club in apps.get_model("tournaments", "Club").objects.all():
        changes = list(club.audit_entries.filter(action="club.changed").order_by("pk").values_list("at", "before"))
        corrections = defaultdict(list)
        corrected = club.audit_entries.filter(action="result.corrected", subject_type="tournaments.result")
        for result_id, at in corrected.values_list("subject_id", "at"):
            corrections[result_id].append(at)

        dated = defaultdict(list)
        columns = ("pk", "played_at", "entered_at", "match__stage__competition__season__time_zone")
        for pk, played_at, entered_at, season_zone in club.results.filter(source="paper").values_list(*columns):
            zones = [season_zone, *(zone_at(at, club, changes) for at in (entered_at, *corrections.get(pk, ())))]
            local_times = (played_at.astimezone(ZoneInfo(zone)) for zone in zones if zone)
            if day := next((local.date() for local in local_times if is_start_of_day(local)), None):
                dated[day, played_at].append(pk)
        save_dates(club, dated)


def zone_at(moment: datetime, club: Any, changes: list[tuple[datetime, str]]) -> str:
    return next((before.rpartition(", ")[2] for at, before in changes if at > moment), club.time_zone)


def is_start_of_day(local: datetime) -> bool:
    return local.timestamp() == datetime.combine(local.date(), time(), local.tzinfo).timestamp()


def save_dates(club: Any, dated: dict[tuple[date, datetime], list[int]]) -> None:
    for (day, was), ids in dated.items():
        start = datetime.combine(day, time(), ZoneInfo(club.time_zone)).astimezone(UTC)
        for first in range(0, len(ids), 900):
            results = club.results.model.objects.filter(pk__in=ids[first : first + 900])
            results.update(played_on=day, played_at=start)
            if start != was:
                results.filter(rated_as_of=was).update(rated_as_of=start)
        if start != was:
            club.ledgers.exclude(state="retired").update(
                stale_from=datetime(1800, 1, 1, tzinfo=UTC), stale_from_result=0
            )


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0004_notice_players"),
    ]

    operations = [
        migrations.AddField(
            model_name="result",
            name="played_on",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="resultside",
            name="other_hang_jacks",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="Departure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("left_at", models.DateTimeField(auto_now_add=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="departures", to="tournaments.entry"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="departures", to="tournaments.player"
                    ),
                ),
            ],
        ),
        migrations.RunPython(find_dates, migrations.RunPython.noop),
    ]
