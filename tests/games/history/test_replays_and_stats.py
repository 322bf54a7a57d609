"""Tests replays, game records and players' statistics."""

import engine
from games.history import player_stats, replays
from games.history.player_stats import PlayerStats, total_player_stats
from games.models import Game
from games.play import endings
from games.play.participants import Person
from tests.engine.positions import apply_moves, deal_hands
from tests.engine.test_scoring import JACK_HUNG
from tests.games.scenes import current_state, move, play_game, seated_match, stack_deck
from tournaments.models import Club


def test_nothing_that_shows_hands_answers_until_the_game_is_over(cast):
    _, table = seated_match(cast, best_of=3)
    cast.tasks.run()
    move(table)
    url, visitor = f"{table.get_absolute_url()}games", cast.browser(None)

    def status_codes(game):
        return {visitor.get(f"{url}/{game}{rest}").status_code for rest in ("/", ".json", "/hands/1.json")}

    assert status_codes(1) == {404}
    held = current_state(table).game.hand.held
    endings.resign(table.pk, Person(cast.member), 1)
    cast.tasks.run()
    assert (status_codes(1), status_codes(2), visitor.get(f"{url}/1/hands/2.json").status_code) == ({200}, {404}, 404)

    last = visitor.get(f"{url}/1/hands/1.json").json()["steps"][-1]
    assert (last["held"], last["outcome"]) == ([list(cards) for cards in held], "Scorer wins the game by resignation")
    record = visitor.get(f"{url}/1.json").json()
    assert (engine.replay(record).hand.held, record["table"]["ending"]) == (held, "resigned")
    assert visitor.get(f"/results/{Game.objects.first().result_id}/replay/").url == f"{url}/1/"
    Club.objects.update(is_public=False)
    assert status_codes(1) == {404}


def test_a_replay_has_a_step_for_every_move(cast, two_people):
    finished = play_game(cast, two_people[0])
    game, hands = Game.objects.get(), []
    while sum(map(len, hands)) < game.moves.count():
        hands.append(replays.reveal_hand(game, len(hands) + 1))
    assert [side["score"] for side in hands[-1][-1]["sides"]] == list(finished.scores)
    assert all([len(cards) for cards in hand[0]["held"]] == [6, 6] for hand in hands)


def test_a_returning_viewer_gets_the_previous_hand_and_its_count(cast, two_people):
    table = two_people[0]
    while not (current_state(table).game.hand.taken and current_state(table).to_act is None):
        move(table) if current_state(table).to_act else cast.tasks.run()
    cast.tasks.run()
    missed = replays.recent_history(current_state(table))
    assert [line["title"] for line in missed["last_count"]][-1] == "Game"
    assert [line["kind"] for line in missed["log"]][-3:] == ["hand-ended", "dealt", "kicked"]


def test_a_hang_jack_is_announced_at_its_trick_and_counts_in_the_players_stats(cast, monkeypatch):
    hand = apply_moves(deal_hands("all-fours", *JACK_HUNG[0], take_turn_up=False), JACK_HUNG[1]).hand
    stack_deck(monkeypatch, hand.deck, hand.dealer)
    script = iter(hand.actions)
    monkeypatch.setattr("engine.bots.base.Bot.choose", lambda *_: next(script))
    _, table = seated_match(cast, house_rules={"target": 3, "take_turn_up": False})
    play_game(cast, table)
    steps = replays.reveal_hand(Game.objects.get(), 1)
    (events,) = [step["events"] for step in steps if any(event["kind"] == "jack-hung" for event in step["events"])]
    assert [event["text"] for event in events][-1] == "Member hangs Scorer’s Jack"
    assert [total_player_stats(user.players.get()) for user in (cast.member, cast.scorer)] == [
        PlayerStats(
            1, 1, high=1, low=0, jack=1, game_won=1, hang_jacks=1, chances_to_beg=0, begs=0, bids=0, bids_made=0
        ),
        PlayerStats(
            1, 1, high=0, low=1, jack=0, game_won=0, hang_jacks=0, chances_to_beg=1, begs=0, bids=0, bids_made=0
        ),
    ]


def test_bids_and_begs_are_tallied():
    made, lost = (
        apply_moves(deal_hands("pitch", JACK_HUNG[0][0]), f"bid {bid}, pass" + JACK_HUNG[1].removeprefix("stand"))
        for bid in (1, 2)
    )
    assert [
        (tally["bids"], tally["bids_made"])
        for tally in (player_stats.count_seat_stats(made, 1), player_stats.count_seat_stats(lost, 1))
    ] == [
        (1, 1),
        (1, 0),
    ]
    begged = apply_moves(deal_hands("all-fours", *JACK_HUNG[0]), "beg")
    assert (+player_stats.count_seat_stats(begged, 1), +player_stats.count_seat_stats(begged, 0)) == (
        {"chances_to_beg": 1, "begs": 1},
        {},
    )
