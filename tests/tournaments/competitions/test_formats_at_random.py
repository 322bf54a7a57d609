"""Every format played out at many sizes, with random results, absences, withdrawals and corrections."""

import random
from collections import Counter

import pytest
from django.db import transaction

from tests.support.cast import matches_of, places, state_and_champion
from tournaments.competitions.draw import drafts
from tournaments.competitions.draw.next_round import TooFewEntries
from tournaments.competitions.entries import withdrawals
from tournaments.competitions.progress import advancement, organiser_changes, tie_decisions
from tournaments.competitions.progress.processing import process_pending
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import ties
from tournaments.models import Match, Rating, Side
from tournaments.pairing.match_rules import MatchRule
from tournaments.ratings import rebuilding

FOUR_GAMES = MatchRule("games", 4)
FORMATS = {
    "knockout": ({"third_place": True, "plate": True, "best_of": 3}, [2, 3, 4, 5, 7, 11]),
    "double-knockout": ({"format": "double-knockout"}, [2, 3, 4, 5, 7, 9]),
    "round-robin": ({"format": "round-robin", "match_rule": FOUR_GAMES}, [2, 3, 4, 5]),
    "swiss": ({"format": "swiss", "rounds": 3}, [2, 3, 5, 8]),
    "own-fixtures": ({"format": "own-fixtures", "rounds": 2}, [2, 5, 6]),
    "groups": ({"format": "round-robin", "groups": 2, "qualifiers": 2, "consolation": True}, [4, 5, 7]),
    "swiss-and-places": ({"format": "swiss", "places": (1, 3), "consolation": True, "third_place": True}, [4, 7]),
    "knockout-pods": ({"groups": 2, "qualifiers": 1, "match_rule": FOUR_GAMES}, [4, 7]),
    "three-handed": ({"format": "three-handed", "rounds": 3, "match_rule": FOUR_GAMES}, [3, 4, 8]),
    "drive": ({"format": "drive", "rounds": 3}, [4, 6, 9]),
}


def random_games(match, chance):
    rule, games = match.stage.competition.match_rule, [0] * len(match.sides.all())
    while not rule.is_over(games, may_draw=not match.stage.is_knockout):
        games[chance.randrange(len(games))] += 1
    return games


def move_on(cast, competition):
    """What an organiser does when no match is open."""
    if pending := ties.ties_awaiting_decision(Snapshot(competition)):
        tie_decisions.set_order(cast.owner, competition, pending[0].ids, "void")
        return
    number = advancement.last_round_number(competition.stages.first()) + 1
    if competition.format == "own-fixtures":
        ids = list(
            competition.entries.filter(withdrew_in=None, waiting=False).order_by("seed").values_list("pk", flat=True)
        )
        ids = ids[number:] + ids[:number]
        for at in range(0, len(ids), 2):
            organiser_changes.add_fixture(cast.owner, competition, number, ids[at : at + 2])
        if not ids:
            organiser_changes.end_stage(cast.owner, competition)
        return
    try:
        drafts.pair_round(cast.owner, competition, number, rematches=True)
    except TooFewEntries:
        organiser_changes.end_stage(cast.owner, competition)


def check_nobody_is_in_two_places(competition):
    """At one time in a knockout, and in one round of anything else."""
    snapshot, booked = Snapshot(competition), Counter()
    # A match whose result was cleared, with the draw left to stand, is open again although its entries have gone on.
    kept = Side.objects.filter(match__stage__competition=competition, pinned=True)
    left_behind = set(kept.values_list("source_match", flat=True))
    places_are_kept = None in left_behind
    for stage in snapshot.stages[places_are_kept and snapshot.stages[0].is_knockout :]:
        for match in snapshot.matches_in(stage):
            if not (stage.is_knockout and match.is_over) and match.id not in left_behind:
                booked.update(("now" if stage.is_knockout else match.round, entry) for entry in match.entries)
    assert max(booked.values(), default=1) == 1


def enter(cast, match, *arguments, **score):
    cast.enter(match, *arguments, **score)
    process_pending(cast.club)


@pytest.mark.parametrize("name", FORMATS)
def test_it_finishes_whatever_happens(cast, name):
    plan, sizes = FORMATS[name]
    field = cast.players(max(sizes))
    # One transaction, only because that is quicker; the worker's part is called directly.
    with transaction.atomic():
        for size in sizes:
            chance, competition = random.Random(f"{name} {size}"), cast.started(field[:size], **plan)
            for _ in range(200):
                check_nobody_is_in_two_places(competition)
                if state_and_champion(competition)[0] == "finished":
                    break
                what, ready = chance.random(), matches_of(competition, state="ready")
                done = [
                    each for each in matches_of(competition, state="done") if all(s.entry for s in each.sides.all())
                ]
                if what < 0.06:
                    withdrawals.withdraw(cast.owner, chance.choice(list(competition.entries.all())))
                elif what < 0.25 and done:
                    match = chance.choice(done)
                    enter(cast, match, random_games(match, chance), later=chance.choice(["void", "stand"]))
                elif not ready:
                    move_on(cast, competition)
                elif what < 0.35:
                    ids = [side.entry_id for side in ready[0].sides.all()]
                    enter(cast, ready[0], absent=chance.sample(ids, chance.randint(1, len(ids))))
                else:
                    match = chance.choice(ready)
                    enter(cast, match, random_games(match, chance))
            assert state_and_champion(competition)[0] == "finished"
            assert not Match.objects.exclude(state__in=Match.OVER).exists()
            assert len(places(competition)) == competition.entries.filter(struck_out=False).count()
    kept_up = set(Rating.objects.values_list("player", "pool", "value"))
    rebuilding.rebuild(cast.club)
    assert kept_up == set(Rating.objects.values_list("player", "pool", "value"))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.slow
def test_a_corrected_competition_equals_one_entered_rightly(cast, name):
    plan, sizes = FORMATS[name]

    def play(size, mistakes):
        """Each wave of open matches is entered, some wrongly, and put right before anything depends on it."""
        competition = cast.started(cast.players(size), **plan)
        while state_and_champion(competition)[0] != "finished":
            wave = matches_of(competition, state="ready")
            wrong = [match for match in wave if mistakes and mistakes.random() < 0.5]
            for match in wave:
                chance = mistakes if match in wrong else random.Random(match.number)
                enter(cast, match, random_games(match, chance))
            for match in wrong:
                enter(cast, match, random_games(match, random.Random(match.number)))
            if not wave:
                move_on(cast, competition)
        snapshot = Snapshot(competition)
        played = [
            (each.state, each.outcome, [(side.name, side.games) for side in each.sides]) for each in snapshot.matches
        ]
        ratings = Rating.objects.filter(player__entries__competition=competition).values_list("player__name", "value")
        return played, places(competition), state_and_champion(competition), set(ratings)

    with transaction.atomic():
        for size in sizes[-2:]:
            assert play(size, random.Random(size)) == play(size, None)
