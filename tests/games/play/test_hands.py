"""Online matches of a set number of hands."""

import engine
from games.history import records
from games.models import Game
from games.play import endings, moves
from games.play.participants import Person
from games.tables import lobby, seats
from tests.games.scenes import current_state, frame_seen_by, move, seated_match
from tests.support.cast import matches_of, placings_of
from tournaments.models import Result
from tournaments.pairing.match_rules import MatchRule


def setback(cast, hands, **plan):
    return seated_match(cast, preset="setback", match_rule=MatchRule("hands", hands), **plan)


def play_hand(cast, table, action=None):
    """Deal a hand and play it out. If `action` is given, the first player opens with it, and "pass" is repeated."""
    if (state := current_state(table)).in_game:
        for seat in state.seats:
            seats.ask_for_next_deal(table.pk, Person(seat.user), state.table.move_number)
    cast.tasks.run(["games.take_turn"])
    while seat := (state := current_state(table)).to_act:
        if action and action in state.game.legal_actions():
            moves.make_move(table.pk, state.table.move_number, action, Person(seat.user))
        else:
            move(table)


def test_a_match_ends_level_after_its_hands_and_replays(cast):
    match, table = setback(cast, 2, format="round-robin")
    play_hand(cast, table, "pass")
    frame = frame_seen_by(cast.member, table)
    assert [frame[name] for name in ("target", "hands", "hand", "over")] == [None, 2, 1, False]
    play_hand(cast, table, "pass")
    cast.tasks.run()
    frame = frame_seen_by(cast.member, table)
    assert [frame[name] for name in ("state", "hand", "over", "winner")] == ["closed", 2, True, None]
    assert (frame["outcome"], frame["ratings"]["games"]) == ("The game ends level, 0–0", 1)
    (match,) = matches_of(match.stage.competition)
    assert (match.state, match.winner, match.figures) == ("done", None, [0, 0])
    game, browser = Game.objects.get(), cast.browser(cast.member)
    assert engine.replay(records.build_record(game)).is_over
    assert "The game ends level" in browser.get(game.get_absolute_url()).text
    assert browser.get(f"{game.get_absolute_url()}hands/2.json").json()["steps"][-1]["over"]
    browser.post(f"{game.get_absolute_url()}review/")
    cast.tasks.run()
    assert "chance of winning" in browser.get(f"{game.get_absolute_url()}review/").text
    assert [finished.won for finished in lobby.finished_games(Person(cast.member))] == [None]


def test_a_level_knockout_goes_on_to_an_extra_hand(cast):
    match, table = setback(cast, 1)
    play_hand(cast, table, "pass")
    assert current_state(table).in_game
    # A bid of four either wins every point or is set back, so the hand cannot be level.
    play_hand(cast, table, "bid 4")
    cast.tasks.run()
    (match,), scores = matches_of(match.stage.competition), list(current_state(table).game.scores)
    assert (match.figures, match.winner) == (scores, match.sides.all()[scores.index(max(scores))].entry)
    assert Result.objects.get().sides.first().hang_jacks is None


def test_resigning_gives_the_other_side_its_share_of_the_hands_that_are_left(cast):
    match, table = setback(cast, 8, format="round-robin")
    play_hand(cast, table, "pass")
    endings.resign(table.pk, Person(cast.member), 1)
    cast.tasks.run()
    (match,) = matches_of(match.stage.competition)
    assert dict(zip(map(str, match.sides.all()), match.figures, strict=True)) == {"Member": 0, "Scorer": 14}


def test_a_progressive_drive_of_bots_runs_itself(cast):
    plan = {"format": "progressive-drive", "rounds": 2, "preset": "setback", "match_rule": MatchRule("hands", 1)}
    night = cast.started(cast.players("ABCD", bot="club"), online=True, **plan)
    cast.tasks.run()
    scored = {each.entry.name: each.table.value(each.entry.id, "game_points_for") for each in placings_of(night)}
    played, dealt = matches_of(night, state="done"), [game.scores for game in Game.objects.all()]
    assert [match.figures for match in played] == dealt
    assert len({str(side) for match in played for side in match.sides.all()}) == 4
    assert sum(scored.values()) == 2 * sum(map(sum, dealt))
