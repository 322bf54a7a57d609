"""The phones at a team match's tables, whose marks add up to the match."""

import pytest

from tests.support.cast import matches_of
from tests.support.concurrency import run_concurrently
from tests.tournaments.hall.scenes import floor_of
from tests.tournaments.results.team_matches import (
    AWAY,
    HOME,
    TablePhone,
    pairs_at,
    player,
    results_of,
    settled,
    state_of,
    team_event,
    team_match,
    win,
)
from tournaments.clubs import private_links
from tournaments.competitions.entries import withdrawals
from tournaments.competitions.matches.in_play import InPlay
from tournaments.hall import scorepad_tables
from tournaments.models import CardLine, Rating
from tournaments.pairing.ranking.schemes import Scheme
from tournaments.results import reports
from tournaments.results.table_cards import changes

TO_HOME, TO_AWAY = {"won": HOME}, {"won": AWAY}


def test_scorers_phones_call_the_match_rate_each_pair_and_free_the_tables(cast):
    match = team_match(cast, room=2, house_rules={"target": 4})
    one, two = (TablePhone(cast, match, table) for table in (1, 2))
    batch = one.batch({"hung": HOME}, TO_HOME, TO_AWAY, "undo")
    assert [one.post(batch), one.post(batch)] == [None, None]
    assert two.send({"count": {"high": 1, "low": 1, "jack": 1, "hung": True}}) is None
    assert (two.state["card"]["match"], two.state["card"]["games"]) == ([1, 1], [0, 1])
    assert floor_of(match.stage.competition).seated[0].score.scores == [1, 1]

    one.pairs[HOME][1] = player(match, "A5").pk
    assert one.send({}, TO_HOME) is None
    assert (two.refresh()["stop"], state_of(match)) == (None, ("ready", None, [2, 1]))
    one.send({"hung": AWAY}), two.send(TO_HOME)
    assert one.refresh()["stop"] == "Stop play. A won 3–1."
    assert results_of(match) == [
        ("A1A2", "B1B2", [1, 0], [1, 0]),
        ("A3A4", "B3B4", [0, 1], [0, 1]),
        ("A1A5", "B1B2", [1, 0], [0, 1]),
        ("A3A4", "B3B4", [1, 0], [0, 0]),
    ]
    games = dict(Rating.objects.filter(pool="pairs").values_list("player__name", "games"))
    assert games == {"A1": 2, "A2": 1, "A3": 2, "A4": 2, "A5": 1, "B1": 2, "B2": 2, "B3": 2, "B4": 2}
    cast.tasks.run()
    assert (floor_of(match.stage.competition).free_tables, settled(match).sides.all()[0].points) == ([1, 2], None)


def test_two_tables_that_finish_at_the_same_instant_give_exactly_the_race(cast):
    match = team_match(cast, rule=("race-to", 2))
    win(cast.scorer, match, 1, HOME), win(cast.scorer, match, 2, AWAY)
    batches = [
        (table, scorepad_tables.TableTapBatch(**TablePhone(cast, match, table).batch({"won": side})))
        for table, side in ((1, HOME), (2, AWAY))
    ]
    sends = [lambda each=each: scorepad_tables.save_taps(cast.scorer, match, *each) for each in batches]
    assert run_concurrently(*sends) == [None, None]
    first = CardLine.objects.exclude(tap="").first()
    expected = [1 + first.games[HOME], 1 + first.games[AWAY]]
    assert (state_of(match), len(results_of(match)), CardLine.objects.count()) == (("done", expected, expected), 3, 4)


def test_a_scorers_phone_that_was_offline_corrects_the_match_in_finishing_order(cast):
    event = team_event(cast, "ABCD", rule=("race-to", 2))
    match, other, final = matches_of(event)
    online, offline = (TablePhone(cast, match, table) for table in (1, 2))
    online.send(TO_HOME | {"ago": 300}, TO_HOME | {"ago": 100})
    assert state_of(match) == ("done", [2, 0], [2, 0])
    assert offline.send(TO_AWAY | {"ago": 400}, TO_AWAY | {"ago": 200}, TO_HOME | {"ago": 50}) is None
    assert (state_of(match), str(settled(final).sides.all()[0])) == (("done", [1, 2], [1, 2]), "D")
    assert (online.tags, offline.tags) == (["", "Too late"], ["", "", "Too late"])

    # Once the final has begun, only an organiser's choice can change who is in it.
    cast.enter(other, [2, 0])
    win(cast.scorer, settled(final), 1, HOME)
    assert offline.send("undo", "undo") == "Later matches have begun. Correct this on the match’s page."
    assert state_of(match) == ("done", [1, 2], [1, 2])


def test_players_marks_stop_play_but_stand_only_when_the_captains_agree(cast):
    match = team_match(cast, rule=("race-to", 2))
    home, away, captain = TablePhone(cast, match, 1, "A1"), TablePhone(cast, match, 2, "B3"), player(match, "B1")
    home.send(TO_HOME), away.send(TO_HOME)
    assert (away.state["card"]["stop"], away.state["card"]["submit"]) == ("Stop play. A won 2–0.", None)
    assert "captain" in away.send({"submit": True, "score": home.refresh()["submit"]["score"]})
    assert (state_of(match), results_of(match)) == (("ready", None, [2, 0]), [])

    assert home.submit() is None
    assert away.send("undo").startswith("A have reported the score.")
    assert home.send("undo") is None
    assert (state_of(match), away.refresh()["stop"]) == (("ready", None, [1, 0]), None)
    seen = changes.score_fingerprint(changes.load_cards(settled(match)))
    home.send(TO_HOME)
    assert "changed while" in home.send({"submit": True, "score": seen})
    home.submit()
    reports.confirm_report(captain, match)
    assert [row[:3] for row in results_of(match)] == [("A3A4", "B3B4", [1, 0]), ("A1A2", "B1B2", [1, 0])]
    assert home.send("undo") == "This match already has its result. Ask a scorer to correct its cards."


@pytest.mark.parametrize(("count", "games"), [(True, [2, 1]), (False, [2, 0])])
def test_a_players_game_that_arrives_after_the_result_waits_for_a_scorer(cast, count, games):
    match = team_match(cast, rule=("race-to", 2), room=2)
    offline, desk = TablePhone(cast, match, 2, "B3"), cast.browser(cast.scorer)
    TablePhone(cast, match, 1).send(TO_HOME, TO_HOME)
    assert offline.send(TO_AWAY | {"ago": 60}) is None
    assert (offline.tags, state_of(match)) == (["With the desk"], ("done", [2, 0], [2, 0]))
    assert "has sent late games" in desk.get(f"/competitions/{match.stage.competition_id}/board/").text
    desk.post(f"/matches/{match.pk}/cards/held/", {"previewed": "yes"} if count else {"discard": "yes"})
    assert (offline.tags, state_of(match)) == (["" if count else "Removed"], ("done", games, games))


def test_a_scorers_last_game_does_not_make_players_games_stand_until_the_desk_accepts_them(cast):
    match = team_match(cast, rule=("race-to", 2), room=2)
    TablePhone(cast, match, 1, "A2").send(TO_HOME)
    TablePhone(cast, match, 2).send(TO_HOME)
    assert TablePhone(cast, match, 2, "B3").send("undo") == "A scorer entered that, so only a scorer can change it."
    desk = cast.browser(cast.scorer)
    assert "<b>A won 2–0</b>" in desk.get(f"/competitions/{match.stage.competition_id}/board/").text
    assert state_of(match) == ("ready", None, [2, 0])
    desk.post(f"/matches/{match.pk}/cards/submit/")
    assert state_of(match) == ("done", [2, 0], [2, 0])


def test_the_first_players_named_get_the_games_marked_before_and_a_stranger_never_costs_a_game(cast):
    match = team_match(cast)
    phone, (stranger,) = TablePhone(cast, match, 1), cast.players(["Z"])
    phone.pairs = [[], []]
    phone.send(TO_HOME)
    phone.pairs = [[stranger.pk], []]
    assert phone.send({}) == "Someone in that line-up does not play for A."
    phone.pairs = pairs_at(match, 1)
    phone.send({}, TO_HOME)
    phone.pairs = [[stranger.pk, player(match, "A1").pk], pairs_at(match, 1)[AWAY]]
    assert phone.send(TO_HOME) is None
    assert [row[:2] for row in results_of(match)] == [("A1A2", "B1B2"), ("A1A2", "B1B2"), ("A1", "B1B2")]
    assert [result.rated for result in match.results.all()] == [True, True, False]


def test_a_timed_match_ends_when_its_score_is_submitted_and_later_games_are_held(cast):
    match = team_match(cast, rule=("timed",), format="round-robin")
    one, two = (TablePhone(cast, match, table) for table in (1, 2))
    one.send(TO_HOME, TO_HOME), two.send(TO_AWAY, TO_AWAY)
    assert (one.refresh()["submit"]["label"], state_of(match)) == ("End the match", ("ready", None, [2, 2]))
    one.submit()
    two.send(TO_AWAY)
    assert (two.tags[-1], state_of(match)) == ("With the desk", ("done", [2, 2], [2, 2]))


def test_a_match_of_set_games_ends_over_all_its_tables_and_needs_points_for_a_bonus(cast):
    plan = {"format": "round-robin", "scheme": Scheme(aggregate_bonus=2), "house_rules": {"target": 2}}
    match = team_match(cast, rule=("games", 2), **plan)
    one, two = (TablePhone(cast, match, table) for table in (1, 2))
    assert one.send(TO_HOME).startswith("Give each side’s points")
    one.send({"count": {"high": 0, "low": 0}}), two.send({"count": {"high": 0, "low": 1, "game": 1}})
    assert [(side.games, side.points) for side in settled(match).sides.all()] == [(1, 3), (1, 2)]


def test_a_withdrawal_stops_the_tables_and_a_reinstatement_lets_them_carry_on(cast):
    match = matches_of(team_event(cast, "ABCD"))[0]
    phone, leaver = TablePhone(cast, match, 1), match.sides.all()[AWAY].entry
    phone.send(TO_AWAY)
    with pytest.raises(InPlay):
        withdrawals.withdraw(cast.owner, leaver)
    withdrawals.withdraw(cast.owner, leaver, interrupt=True)
    assert phone.send(TO_HOME) == "This match was stopped, or has been started again."
    assert (bool(phone.state["closed"]), results_of(match)) == (True, [])
    withdrawals.reinstate(cast.owner, leaver)
    assert (phone.send(TO_AWAY, TO_AWAY), state_of(match)) == (None, ("done", [0, 3], [0, 3]))


def test_a_game_that_the_engine_does_not_know_has_a_card_but_no_counting(cast):
    match = team_match(cast, rule=("race-to", 1), preset="other", game_name="Euchre")
    phone = TablePhone(cast, match, 1)
    page = phone.client.get(phone.page).text
    assert ("Game to" in page, "Count each hand" in page, "Hang jack by" in page) == (True, False, False)
    assert "does not know the rules" in phone.send({"count": {"high": 0, "low": 0}})
    assert (phone.send(TO_AWAY), state_of(match)) == (None, ("done", [0, 1], [0, 1]))


def test_the_code_on_a_printed_card_opens_it_only_for_the_teams_own_links(cast):
    event = team_event(cast, "ABCD", room=4)
    match = matches_of(event)[1]
    path, phone = f"/matches/{match.pk}/tables/2/", cast.browser(None)
    assert phone.get(f"{path}slip/").status_code == 200
    link = private_links.path_for(player(match, "A2"))
    phone.get(link)
    assert (phone.get(f"{path}slip/").status_code, phone.get(f"{link}{path[1:]}scorepad/").status_code) == (200, 404)
    link = private_links.path_for(player(match, "B2"))
    assert f"matches/{match.pk}/tables/" in phone.get(link).text
    assert phone.get(f"{path}slip/").url == f"{link}{path[1:]}scorepad/"
    assert "<title>Table 4" in phone.get(f"{link}{path[1:]}scorepad/").text
    assert phone.get(f"{link}matches/{match.pk}/tables/3/scorepad/").status_code == 404


def test_a_player_who_is_taken_from_a_table_is_missed_there(cast):
    match = team_match(cast)
    one, two = (TablePhone(cast, match, table) for table in (1, 2))
    taken = player(match, "A1").pk
    one.send({})
    assert (two.refresh()["elsewhere"][str(taken)], str(taken) in one.refresh()["elsewhere"]) == ("table 1", False)
    two.pairs[HOME][0] = taken
    two.send({}, TO_HOME)
    one.pairs = one.refresh()["pairs"]
    one.send(TO_HOME, TO_AWAY)
    assert "missing from 2 games" in cast.browser(cast.scorer).get(f"/matches/{match.pk}/").text
