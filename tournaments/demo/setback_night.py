"""Builds the sample club's Setback night, with changing partners, and the series that will total its winter."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

import engine
import engine.bots
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.progress.processing import process_pending
from tournaments.competitions.setup import CompetitionSettings, create_competition
from tournaments.leagues.series import save_series
from tournaments.models import Club, Competition, Player, Result, Series, User
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.points_race import PointsRace
from tournaments.results.entry import enter_result
from tournaments.results.match_score import Score

_ROUNDS = 3


def add_setback_night(organiser: User, club: Club, players: Sequence[Player], when: datetime) -> Competition:
    """Play a finished progressive drive that began at `when`."""
    settings = CompetitionSettings(
        name="Setback Night",
        format=Competition.Format.PROGRESSIVE_DRIVE,
        preset="setback",
        match_rule=MatchRule("hands", 8),
        options=Options(rounds=_ROUNDS),
    )
    night, rng = create_competition(organiser, club, settings), random.Random(8)
    for player in players:
        registration.enter(organiser, night, [player])
    drafts.publish_draw(organiser, night)
    for number in range(1, _ROUNDS + 1):
        if number > 1:
            drafts.pair_round(organiser, night, number)
        for match in matches_with_sides().filter(stage__competition=night, round=number, state="ready"):
            enter_result(organiser, match, Score(points=_play(night.game_rules, rng)))
            Result.objects.filter(match=match).update(played_at=when + timedelta(minutes=30 * number))
        process_pending(club)
    Competition.objects.filter(pk=night.pk).update(started_at=when)
    race = PointsRace(adds_up=Series.AddsUp.POINTS_SCORED)
    save_series(organiser, Series(club=club), "Winter Setback", race, [night.pk])
    return night


def _play(rules: engine.Rules, rng: random.Random) -> list[int]:
    game, bot = engine.new_game(rules), engine.bots.create("club", seed=8)
    while not game.is_over:
        if game.to_act is None:
            game = game.deal(rng.sample(engine.PACK, len(engine.PACK)))
        else:
            game = game.apply(bot.choose(game.view(game.to_act)))
    return list(game.scores)
