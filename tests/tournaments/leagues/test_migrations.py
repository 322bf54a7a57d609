"""The data migrations for notices and calendars work on the historical models."""

from importlib import import_module

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import publish_season, sweep_twice
from tournaments.models import Match, Notice
from tournaments.results import friendlies


def run_data_step(name):
    apps = MigrationLoader(connection).project_state(("tournaments", name)).apps
    import_module(f"tournaments.migrations.{name}").Migration.operations[-1].code(apps, connection.schema_editor())


def test_stored_notices_are_linked_to_the_players_that_they_name(cast):
    member, scorer = map(cast.player_of, (cast.member, cast.scorer))
    publish_season(cast, "Member Bo Cy", kind="player", options={"legs": 1})
    friendlies.record_friendly(cast.member, cast.club, [[member.pk], [scorer.pk]], [2, 1])
    sweep_twice(cast)
    Notice.players.through.objects.all().delete()
    run_data_step("0004_notice_players")
    named = sorted([player.name for player in notice.players.all()] for notice in Notice.objects.all())
    assert named == [["Bo", "Member"], ["Cy", "Member"], ["Member", "Scorer"]]


def test_a_cancelled_match_keeps_the_sequence_that_calendars_have(cast):
    first, _ = matches_of(publish_season(cast, "A B").divisions[0])
    cast.enter(first, absent=[first.sides.all()[0].entry_id])
    Match.objects.update(sequence=3, told=True, announced=False)
    run_data_step("0011_season_verdicts")
    assert list(Match.objects.values_list("sequence", "announced")) == [(4, False), (3, True)]
