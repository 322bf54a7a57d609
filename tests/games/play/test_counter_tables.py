"""Live tables keep what the games of counters need from one move, and one hand, to the next."""

import engine
from games.history import records
from games.models import Game
from games.play import clocks, moves
from games.play.participants import Person
from tests.engine.positions import deck
from tests.engine.test_don_and_phat import A_SUIT_EACH, TIED_MUCK, tie_the_muck
from tests.engine.test_pedro_and_pitch_ten import PITCH, SPADES
from tests.games.scenes import current_state, move, seated_match, stack_deck
from tournaments.pairing.match_rules import MatchRule


def deal(table, monkeypatch, cards):
    stack_deck(monkeypatch, cards, dealer=0)
    moves.deal({table.pk: current_state(table).table.move_number})


def play(table, actions):
    for action in actions:
        state = current_state(table)
        moves.make_move(table.pk, state.table.move_number, str(action), Person(state.to_act.user))


def test_a_tied_muck_reaches_the_next_hand_of_a_match_and_its_record(cast, monkeypatch):
    _, table = seated_match(cast, pairs=True, preset="phat", match_rule=MatchRule("hands", 2))
    deal(table, monkeypatch, deck(TIED_MUCK))
    play(table, tie_the_muck(engine.new_game(engine.preset("phat"))).hand.actions)
    deal(table, monkeypatch, deck(A_SUIT_EACH))
    assert engine.replay(current_state(table).table.position).carried == 8
    while current_state(table).to_act:
        move(table)
    game = Game.objects.get()
    assert game.scores == list(engine.replay(records.build_record(game)).scores) == [12 + 80 + 16, 68]


def test_one_time_out_covers_all_of_a_seats_face_up_discards(cast, monkeypatch):
    _, table = seated_match(cast, pairs=True, preset="pitch-ten")
    deal(table, monkeypatch, deck(*PITCH, pack=engine.preset("pitch-ten").pack))
    play(table, [*SPADES.split(", "), "discard QS"])
    state = current_state(table)
    state.to_act.time_outs = 1
    assert clocks.bot_level_for(state, state.to_act) == clocks.STAND_IN_LEVEL
