"""Every format played out at many sizes, with random results, absences, withdrawals and corrections."""

import random
from collections import Counter

import pytest
from django.db import transaction

from tests.support.cast import places, state_and_champion
from tournaments.competitions.draw import drafts
from tournaments.competitions.draw.next_round import TooFewEntries
from tournaments.competitions.entries import withdrawals
from tournaments.competitions.progress import advancement, organiser_changes, tie_decisions
from tournaments.competitions.progress.processing import process_pending
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import ties
from tournaments.models import Match, Rating, Side, Stage
from tournaments.pairing.match_rules import MatchRule
from tournaments.ratings import rebuilding
from tournaments.results import entry
from tournaments.results.match_score import Score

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


def random_games(snapshot, match, rng):
    """Return a possible final score for a match of the snapshot."""
    stage = next(stage for stage in snapshot.stages + snapshot.play_offs if stage.pk == match.stage_id)
    rule, games = snapshot.competition.match_rule, [0] * len(match.sides)
    while not rule.is_over(games, may_draw=not stage.is_knockout):
        games[rng.randrange(len(games))] += 1
    return games


def load(competition):
    competition.refresh_from_db(fields=["state", "champion", "option_values", "scheme_values"])
    return Snapshot(competition)


def in_state(snapshot, state):
    return [match for match in snapshot.matches if match.state == state]


def stored(snapshot, match):
    """Return a match's row with only what is needed to enter its result, since that reloads the match."""
    return Match(pk=match.id, stage=Stage(pk=match.stage_id, competition=snapshot.competition))


def move_on(cast, snapshot):
    """Do what an organiser would when no match is open: settle a tie, make the next round or end the stage."""
    competition = snapshot.competition
    if pending := ties.ties_awaiting_decision(snapshot):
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


def check_nobody_is_in_two_places(snapshot):
    """Check that no entry is in two unfinished knockout matches, or in two matches of one round of a table."""
    booked = Counter()
    # If a result was cleared and the draw was left to stand, that match is open although its entries have moved on.
    kept = Side.objects.filter(match__stage__in=snapshot.stages + snapshot.play_offs, pinned=True)
    left_behind = set(kept.values_list("source_match", flat=True))
    places_are_kept = None in left_behind
    for stage in snapshot.stages[places_are_kept and snapshot.stages[0].is_knockout :]:
        for match in snapshot.matches_in(stage):
            if not (stage.is_knockout and match.is_over) and match.id not in left_behind:
                booked.update(("now" if stage.is_knockout else match.round, entry) for entry in match.entries)
    assert max(booked.values(), default=1) == 1


def enter(cast, snapshot, match, games=None, later=None, **score):
    entry.enter_result(cast.owner, stored(snapshot, match), Score(games=games, **score), later=later)


@pytest.mark.parametrize("name", FORMATS)
def test_a_competition_finishes_whatever_happens(cast, name):
    plan, sizes = FORMATS[name]
    field = cast.players(max(sizes))
    # One transaction is quicker than many. No task runs inside it, so results are processed by a direct call.
    with transaction.atomic():
        for size in sizes:
            rng, competition = random.Random(f"{name} {size}"), cast.started(field[:size], **plan)
            for _ in range(200):
                process_pending(cast.club)
                check_nobody_is_in_two_places(snapshot := load(competition))
                if competition.state == "finished":
                    break
                what, ready = rng.random(), in_state(snapshot, "ready")
                done = [match for match in in_state(snapshot, "done") if all(side.entry for side in match.sides)]
                if what < 0.06:
                    withdrawals.withdraw(cast.owner, rng.choice(list(competition.entries.all())))
                elif what < 0.25 and done:
                    match = rng.choice(done)
                    enter(cast, snapshot, match, random_games(snapshot, match, rng), rng.choice(["void", "stand"]))
                elif not ready:
                    move_on(cast, snapshot)
                elif what < 0.35:
                    ids = [side.entry.id for side in ready[0].sides]
                    enter(cast, snapshot, ready[0], absent=rng.sample(ids, rng.randint(1, len(ids))))
                else:
                    match = rng.choice(ready)
                    enter(cast, snapshot, match, random_games(snapshot, match, rng))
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
        """Play an event, entering some results wrongly and correcting each before a later match depends on it."""
        competition = cast.started(cast.players(size), **plan)
        while (snapshot := load(competition)).competition.state != "finished":
            wave = in_state(snapshot, "ready")
            wrong = [match for match in wave if mistakes and mistakes.random() < 0.5]
            right = {m.id: random_games(snapshot, m, random.Random(snapshot.matches.index(m))) for m in wave}
            for match in wave:
                games = random_games(snapshot, match, mistakes) if match in wrong else right[match.id]
                enter(cast, snapshot, match, games)
            for match in wrong:
                enter(cast, snapshot, match, right[match.id])
            if not wave:
                move_on(cast, snapshot)
            process_pending(cast.club)
        played = [
            (match.state, match.outcome, [(side.name, side.games) for side in match.sides])
            for match in snapshot.matches
        ]
        ratings = Rating.objects.filter(player__entries__competition=competition).values_list("player__name", "value")
        return played, places(competition), state_and_champion(competition), set(ratings)

    with transaction.atomic():
        for size in [size for size in sizes if size <= 7][-2:]:
            assert play(size, random.Random(size)) == play(size, None)
