"""Tests how a match's tables open, continue and close, in every format."""

from collections import Counter

import pytest

from games.models import Game, Seat, Table
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import play_game
from tests.support.cast import entry_named, matches_of, state_and_champion
from tests.support.rating_changes import rating_changes
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, team_line_ups, withdrawals
from tournaments.competitions.progress import organiser_changes
from tournaments.pairing.match_rules import MatchRule

QUICK = {"online": True, "preset": "all-fours", "house_rules": {"target": 1}}


def open_tables():
    return list(Table.objects.exclude(state="closed"))


@pytest.mark.parametrize(
    ("size", "plan"),
    [
        (3, {"format": "double-knockout"}),
        (4, {"format": "round-robin", "match_rule": MatchRule("games", 2)}),
        (5, {"format": "swiss", "places": (1, 2)}),
        (4, {"format": "three-handed", "rounds": 2}),
        (5, {"format": "drive", "rounds": 2}),
        (2, {"format": "own-fixtures", "rounds": 1}),
    ],
    ids=lambda value: value["format"] if isinstance(value, dict) else "",
)
def test_bots_play_each_format_out_at_one_table_at_a_time(cast, size, plan):
    competition = cast.started(cast.players(size, bot="easy"), **QUICK, **plan)
    if competition.format == "own-fixtures":
        organiser_changes.add_fixture(cast.owner, competition, 1, [entry.pk for entry in competition.entries.all()])
    while cast.tasks.waiting:
        cast.tasks.run(only=["games.open_tables", "games.sync_tables"])
        seated = Counter(Seat.objects.exclude(table__state="closed").values_list("player", flat=True))
        assert max(seated.values(), default=1) == 1
        cast.tasks.run(only=["games.take_turn", "games.mark_playing", "results.process"])
    played = sum(sum(match.games or ()) for match in matches_of(competition))
    assert (state_and_champion(competition)[0], open_tables(), Game.objects.count()) == ("finished", [], played)


def team_match(cast, rule, first=()):
    league = cast.draft(format="round-robin", entry_kind="team", tables=2, match_rule=rule, **QUICK)
    registration.enter(cast.owner, league, [*first, *cast.players("ABCD", bot="club")], title="Kings")
    registration.enter(cast.owner, league, cast.players("WXYZ", bot="club"), title="Queens")
    drafts.publish_draw(cast.owner, league)
    return league


def test_a_team_race_opens_all_its_tables_and_stops_at_exactly_its_target(cast):
    league = team_match(cast, MatchRule("race-to", 3))
    cast.tasks.run(only=["games.open_tables", "games.sync_tables"])
    assert ["".join(map(str, table.seats.all())) for table in open_tables()] == ["AWBX", "CYDZ"]
    cast.tasks.run()
    (match,) = matches_of(league)
    assert (max(match.games), [table.games_won for table in Table.objects.all()]) == (3, [match.games] * 2)
    assert (len(rating_changes()), open_tables()) == (4 * sum(match.games), [])
    assert all(table.games.exists() for table in Table.objects.all())


def test_a_set_number_of_games_is_not_overshot_by_several_tables(cast):
    league = team_match(cast, MatchRule("games", 3))
    cast.tasks.run()
    assert (sum(matches_of(league)[0].games), Game.objects.count(), open_tables()) == (3, 3, [])


def test_a_substitute_comes_in_between_games(cast):
    captain = cast.player_of(cast.member)
    league = team_match(cast, MatchRule("race-to", 9), [captain])
    (match,), squad = matches_of(league), {player.name: player for player in cast.club.players.all()}
    kings = entry_named(league, "Kings").pk
    team_line_ups.set_line_ups(cast.member, match, kings, {1: [captain, squad["A"]]})
    cast.tasks.run()
    (table,) = open_tables()
    seats.arrive(table.pk, Person(cast.member))
    cast.tasks.run()
    team_line_ups.set_line_ups(cast.member, match, kings, {1: [squad["B"], squad["A"]]})
    cast.tasks.run()
    assert open_tables() == [table]
    play_game(cast, table)
    cast.tasks.run(only=["results.process", "games.sync_tables"])
    (following,) = open_tables()
    assert ("".join(map(str, following.seats.all())), sum(following.games_won)) == ("BWAX", 1)


def test_withdrawing_during_a_match_closes_its_table_and_keeps_its_games_rated(cast):
    cup = cast.started([cast.player_of(cast.member), *cast.players("B", bot="easy")], best_of=3, **QUICK)
    cast.tasks.run()
    seats.arrive(Table.objects.get().pk, Person(cast.member))
    play_game(cast, Table.objects.get())
    withdrawals.withdraw(cast.member, entry_named(cup, "Member"), interrupt=True)
    cast.tasks.run()
    assert (state_and_champion(cup), len(rating_changes())) == (("finished", "B"), 2)
    assert Table.objects.get().closing_note == "The match goes to B by walkover."
