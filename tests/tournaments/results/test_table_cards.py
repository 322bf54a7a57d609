"""Typing in and correcting the cards of a team match's tables."""

import re

import pytest

from core.errors import Conflict, Invalid
from tests.security.scene import form_of
from tests.support.cast import matches_of
from tests.tournaments.hall.scenes import floor_of
from tests.tournaments.results.team_matches import (
    AWAY,
    HOME,
    pairs_at,
    player,
    results_of,
    settled,
    state_of,
    team_event,
    team_match,
    totals,
    win,
)
from tournaments.clubs import founding, private_links
from tournaments.competitions.entries import withdrawals
from tournaments.competitions.matches.online_matches import set_online
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.models import CardLine, Rating, Result
from tournaments.people import duplicates
from tournaments.results import entry, reports
from tournaments.results.match_score import GameScore, Score
from tournaments.results.table_cards import changes
from tournaments.results.table_cards.changes import TableTotals
from tournaments.results.table_cards.lines import TableScore
from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import write_csv

RACE_TO_17 = ("race-to", 17)


def test_paper_cards_add_up_in_any_order_and_an_impossible_one_is_refused(cast):
    match = team_match(cast, rule=RACE_TO_17)
    changes.add_totals(cast.scorer, match, 1, totals(match, 1, [9, 4], [2, 1]))
    for score, reason in [
        (totals(match, 2, [9, 0]), "would add up to 18–4. 18–4 is not possible: the match ends when a side has won 17"),
        (totals(match, 2, [8, 13]), "would add up to 17–17. This match cannot end drawn"),
        (totals(match, 2, [0, 0]), "Give the games that each side won"),
        (totals(match, 2, [1, 1], [99, 0]), "99 hang jacks is too many"),
        (totals(match, 2, [1, 0], points=[14, 14]), "must reach 14, and no other"),
        (totals(match, 2, [1]), "for each of the 2 sides"),
        (TableScore(games=[1, 0], line_ups=pairs_at(match, 1)[::-1]), "does not play for A"),
        (TableScore(games=[1, 0], line_ups=[[player(match, "A1").pk] * 2, []]), "A1 is named twice"),
    ]:
        with pytest.raises(Invalid, match=reason):
            changes.add_totals(cast.scorer, match, 2, score)
    changes.add_totals(cast.scorer, match, 2, totals(match, 2, [8, 3]))
    assert state_of(match) == ("done", [17, 7], [17, 7])
    changes.add_totals(cast.scorer, match, 2, TableScore(games=[0, 5]))
    assert results_of(match) == [
        ("A1A2", "B1B2", [9, 4], [2, 1]),
        ("A3A4", "B3B4", [8, 3], [0, 0]),
        ("", "", [0, 5], [0, 0]),
    ]
    # K is 700 / (19 + 13) for thirteen games, of which nine were won where six and a half were expected.
    assert cast.ratings("pairs")["A1"] == round(1500 + 700 / 32 * 2.5, 2)


def test_an_organisers_total_stands_and_the_cards_fill_it_in(cast):
    match = team_match(cast, rule=RACE_TO_17)
    cast.enter(match, [17, 12], hang_jacks=[3, 2])
    line = changes.add_totals(cast.scorer, match, 1, totals(match, 1, [9, 4], [1, 3]))
    assert results_of(match) == [("A1A2", "B1B2", [9, 4], [1, 3]), ("", "", [8, 8], [2, 0])]
    with pytest.raises(Invalid, match="17–13, which is more than the match’s result of 17–12"):
        changes.add_totals(cast.scorer, match, 2, totals(match, 2, [8, 9]))

    lower = {"games_0": 17, "games_1": 3, "hang_jacks_0": 3, "hang_jacks_1": 2, "previewed": "yes"}
    assert cast.browser(cast.scorer).post(match.get_absolute_url(), lower).url == match.get_absolute_url()
    assert (results_of(match), cast.ratings("pairs")) == ([("", "", [17, 3], [3, 2])], {})
    assert "which is more than the result" in cast.browser(None).get(match.get_absolute_url()).text
    cast.enter(match, [17, 12], hang_jacks=[3, 2])
    assert results_of(match) == [("A1A2", "B1B2", [9, 4], [1, 0]), ("", "", [8, 8], [2, 2])]
    changes.remove_line(cast.scorer, match, line.pk)
    assert results_of(match) == [("", "", [17, 12], [3, 2])]


def test_captains_who_report_only_totals_keep_the_cards_that_fit(cast):
    match = team_match(cast)
    win(player(match, "A2"), match, 1, HOME)
    for captain in ("A1", "B1"):
        reports.report_score(player(match, captain), match, Score(games=[3, 1], points=[50, 30]))
    assert results_of(match) == [("A1A2", "B1B2", [1, 0], [0, 0]), ("", "", [2, 1], [0, 0])]
    assert [side.points for side in settled(match).sides.all()] == [50, 30]


def test_a_team_can_name_its_own_players_but_nothing_else_before_it_confirms(cast):
    match = team_match(cast, rule=("race-to", 1))
    line, rival = win(player(match, "A2"), match, 1, HOME), player(match, "B1")
    changes.submit_cards(player(match, "A1"), match)
    with pytest.raises(Conflict, match="A have reported the score"):
        changes.correct_line(rival, match, line.pk, totals(match, 2, [1, 0]))
    line_ups = [pairs_at(match, 1)[HOME], pairs_at(match, 2)[AWAY]]
    changes.correct_line(rival, match, line.pk, TableScore(games=[1, 0], line_ups=line_ups))
    changes.submit_cards(rival, match)
    assert results_of(match) == [("A1A2", "B3B4", [1, 0], [0, 0])]


def test_a_correction_reopens_the_match_at_its_tables_and_asks_about_later_matches(cast):
    event = team_event(cast, "ABCD", rule=("race-to", 2), room=4)
    match, other, final = matches_of(event)
    first, _ = win(cast.scorer, match, 1, HOME), win(cast.scorer, match, 2, HOME)
    cast.enter(other, [2, 0])
    cast.tasks.run()
    flipped = totals(match, 1, [0, 1])
    with pytest.raises(ChoiceNeeded) as choice:
        changes.correct_line(cast.owner, match, first.pk, flipped)
    assert (choice.value.affected, state_of(match)) == ([final.pk], ("done", [2, 0], [2, 0]))

    changes.correct_line(cast.owner, match, first.pk, flipped, "void")
    cast.tasks.run()
    assert (state_of(match), settled(final).state, cast.ratings("pairs")) == (("ready", None, [1, 1]), "waiting", {})
    assert [table.match for table in floor_of(event).seated] == [match]
    win(cast.scorer, match, 1, AWAY)
    assert (state_of(match), str(settled(final).sides.all()[0])) == (("done", [1, 2], [1, 2]), "D")


def test_the_form_moves_a_game_between_tables_in_one_previewed_step(cast):
    match, desk = team_match(cast, rule=RACE_TO_17), cast.browser(cast.scorer)
    path = f"/matches/{match.pk}/cards/"
    win(cast.scorer, match, 1, HOME)
    blank = dict.fromkeys(form_of(page := desk.get(path)), "") | {"seen": form_of(page)["seen"]}
    del blank["more"]
    typed = blank | {"games_1n0_0": 9, "games_1n0_1": 4, "games_2n0_0": 8, "games_2n0_1": 8}
    assert "no game is counted twice" in desk.post(path, typed).text
    refused = desk.post(path, typed | {"marked_1": "instead", "hang_jacks_2n0_0": 999}).text
    assert ("999 hang jacks is too many" in refused, 'value="999"' in refused) == (True, True)
    assert 'name="games_2n1_0"' in desk.post(path, typed | {"more": 2}).text
    assert desk.post(path, typed | {"marked_1": "instead"}).status_code == 302
    assert state_of(match) == ("done", [17, 12], [17, 12])
    assert "changed while you had the page open" in desk.post(path, typed | {"previewed": "yes"}).text

    one, two = CardLine.objects.values_list("pk", flat=True)
    moved = {f"games_line{one}_0": 10, f"games_line{one}_1": 4, f"games_line{two}_0": 7, f"games_line{two}_1": 8}
    preview = desk.post(path, moved).text
    assert re.findall("Was: ([^<]*)", preview) == ["A 9, B 4", "A 8, B 8"]
    desk.post(path, moved | {"previewed": "yes"})
    assert [row[2] for row in results_of(match)] == [[10, 4], [7, 8]]


def test_a_player_corrects_and_removes_a_game_by_their_private_link(cast):
    match, phone = team_match(cast), cast.browser(None)
    line = win(player(match, "A2"), match, 1, HOME)
    path = f"{private_links.path_for(player(match, 'B2'))}matches/{match.pk}/cards/{line.pk}/"
    seen = form_of(phone.get(path))["seen"]
    assert "only one side can have won it" in phone.post(path, {"games_line_0": 1, "games_line_1": 1}).text
    phone.post(path, {"games_line_1": 1, "seen": seen})
    assert "changed while" in phone.post(path, {"remove": "yes", "seen": seen}).text
    assert state_of(match)[2] == [0, 1]
    phone.post(path, {"remove": "yes"})
    logged = cast.club.audit_entries.filter(action="cards.changed").first()
    assert (CardLine.objects.count(), "by the private link of" in logged.summary) == (0, True)


def test_a_match_card_and_the_tables_cards_never_both_count(cast):
    match = team_match(cast, rule=("race-to", 2))
    win(cast.scorer, match, 1, AWAY)
    cast.enter(match, by_game=[GameScore(points=[14, 3], line_ups=pairs_at(match, 2))] * 2)
    assert state_of(match) == ("done", [2, 0], [0, 0])
    with pytest.raises(Conflict, match="scored game by game on its match card"):
        win(cast.scorer, match, 1, HOME)
    entry.clear_result(cast.scorer, settled(match))
    changes.set_totals(cast.scorer, match, [TableTotals(2, totals(match, 2, [1, 2]))])
    assert results_of(match) == [("A3A4", "B3B4", [1, 2], [0, 0])]


def test_the_games_of_a_stopped_match_can_be_rated_once_and_stay_out_of_it(cast):
    match = matches_of(team_event(cast, "ABCD"))[0]
    win(cast.scorer, match, 1, AWAY)
    with pytest.raises(Conflict, match="Only a match that was stopped"):
        changes.rate_stopped_match(cast.scorer, match)
    withdrawals.withdraw(cast.owner, leaver := match.sides.all()[AWAY].entry, interrupt=True)
    desk = cast.browser(cast.scorer)
    assert "Rate these games" in desk.get(match.get_absolute_url()).text
    assert [desk.post(f"/matches/{match.pk}/cards/rate/").status_code for _ in range(2)] == [302, 409]
    withdrawals.reinstate(cast.owner, leaver)
    assert (state_of(match), cast.ratings("pairs")["D1"]) == (("ready", None, [0, 0]), 1517.5)


def test_a_match_that_moves_online_leaves_its_cards_behind(cast):
    match = team_match(cast)
    win(cast.scorer, match, 1, HOME)
    set_online(cast.owner, match, True, interrupt=True)
    cast.enter(match, [3, 0])
    assert results_of(match) == [("", "", [3, 0], [0, 0])]


def test_a_merged_player_keeps_their_place_on_a_card(cast):
    match = team_match(cast, rule=("race-to", 2))
    win(cast.scorer, match, 1, HOME)
    duplicates.absorb_duplicate(cast.owner, player(match, "A5"), player(match, "A2"))
    changes.add_totals(cast.scorer, match, 2, TableScore(games=[1, 0]))
    assert results_of(match)[0][:2] == ("A1A5", "B1B2")


def test_exported_results_give_another_club_the_same_ratings_and_hang_jacks(cast):
    match = team_match(cast, rule=("race-to", 5))
    changes.add_totals(cast.scorer, match, 1, totals(match, 1, [2, 1], [1, 2]))
    changes.add_game(cast.scorer, match, 2, totals(match, 2, [0, 0], [1, 0]))
    for side in (HOME, AWAY, HOME):
        win(cast.scorer, match, 2, side)
    cast.enter(match, [5, 2])
    exported, count = write_csv(export_tables.results_table(cast.club)), Result.objects.count()
    assert cast.upload("results", exported).report["additions"] == []
    copy = founding.found_club(cast.owner, "Copy", "copy")
    cast.imported("results", exported, club=copy)

    def record(club):
        rated = club.results.filter(sides__appearances__isnull=False).distinct()
        return (
            sorted(Rating.objects.filter(player__club=club).values_list("player__name", "value", "games")),
            [[(str(side), side.games, side.hang_jacks) for side in result.sides.all()] for result in rated],
        )

    assert (record(copy), len(record(copy)[1]), count) == (record(cast.club), 4, 5)


def test_the_api_keeps_corrects_and_lists_the_cards(cast):
    match = team_match(cast, rule=("race-to", 3), room=2)
    api, path = cast.api(cast.scorer), f"/matches/{match.pk}/cards"
    game = {"table": 2, "games": [0, 1], "hang_jacks": [0, 1], "line_ups": pairs_at(match, 2)}
    line = api.ok("POST", f"{path}/lines", game)
    assert (
        "has not come yet" in api("POST", f"{path}/lines", game | {"finished_at": "2199-01-01T00:00"}).json()["detail"]
    )
    assert api("POST", f"{path}/lines", game | {"table": 3}).json() == {
        "detail": "table: This match has tables from 1 to 2."
    }
    assert api("POST", f"{path}/submit").json() == {"detail": "The cards do not decide the match yet: B lead 1–0."}
    cards = api.ok("PUT", f"{path}/totals", {"totals": [{"table": 1, "games": [3, 1], "line_ups": pairs_at(match, 1)}]})
    assert (cards["games"], cards["decided"], cards["lines"][0]) == ([3, 2], True, line)
    assert cards["tables"][1] == {"table": 2, "hall_table": 2, "games": [0, 1], "hang_jacks": [0, 1]}
    assert api.ok("POST", f"{path}/lines", game)["status"] == "surplus"
    assert api("PUT", f"{path}/lines/{line['id']}", {"games": [1, 0]}).status_code == 422
    assert api.ok("DELETE", f"{path}/lines/{line['id']}")["games"] == api.ok("GET", path)["games"] == [3, 1]
    assert state_of(match) == ("done", [3, 1], [3, 1])
