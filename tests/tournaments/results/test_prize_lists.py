"""Prize lists, wherever they are shown, and the printed cards that they begin with."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.cast import matches_of
from tests.tournaments.results.team_matches import pairs_at, player, settled, team_event, totals
from tournaments.competitions.entries import team_line_ups
from tournaments.results.prize_lists import prize_lists
from tournaments.results.table_cards import changes
from tournaments.results.table_cards.changes import TableTotals
from tournaments.results.table_cards.lines import TableScore


def listed(*competitions):
    return {each.key: [(row.place, row.name, row.figure) for row in each.rows] for each in prize_lists(competitions)}


def test_pairs_and_players_are_ranked_with_ties_shared_on_every_page(cast):
    event = team_event(cast, "ABCD", ("race-to", 5), room=4)
    match, unfinished, _ = matches_of(event)
    substitute = [[player(match, "A1").pk, player(match, "A5").pk], []]
    rows = [
        TableTotals(1, totals(match, 1, [2, 1], [0, 3])),
        TableTotals(1, TableScore(games=[1, 0], hang_jacks=[1, 2], line_ups=substitute)),
        TableTotals(2, totals(match, 2, [2, 0])),
    ]
    changes.set_totals(cast.scorer, match, rows)
    changes.add_totals(cast.scorer, unfinished, 1, totals(unfinished, 1, [4, 0]))
    settled(match)
    assert listed(event) == {
        "pair_games": [(1, "A1 & A2", 2), (1, "A3 & A4", 2), (3, "A1 & A5", 1), (3, "D1 & D2", 1)],
        "pair_hang_jacks": [(1, "D1 & D2", 3), (2, "A1 & A5", 1)],
        "player_games": [
            (1, "A1", 3),
            (2, "A2", 2),
            (2, "A3", 2),
            (2, "A4", 2),
            (5, "A5", 1),
            (5, "D1", 1),
            (5, "D2", 1),
        ],
        "player_hang_jacks": [(1, "D1", 3), (1, "D2", 3), (3, "A1", 1), (3, "A5", 1)],
    }

    path, desk = f"/competitions/{event.pk}", cast.browser(cast.scorer)
    for page in ("prizes/", "screen/", "print/prize-lists/"):
        assert re.search(
            r"Most hang jacks, by pair.*?D1 &amp; D2.*?<b>3</b>", desk.get(f"{path}/{page}").text, re.DOTALL
        )
    cast.tasks.run()
    latest = re.search(r"Latest results.*?</section>", desk.get(f"{path}/screen/").text, re.DOTALL)[0]
    assert re.findall("<b>(.*?)</b>", latest) == ["1–2", "5", "1"]
    lines = cast.browser(None).get(f"{path}/prize-lists.csv").content.decode("utf-8-sig").splitlines()
    assert lines[:2] == ["list,place,name,team,total,games played", '"Most games, by pair",1,A1 & A2,A,2,3']
    first = cast.api(cast.member).ok("GET", f"{path}/prize-lists")["items"][0]
    assert (first["list"], first["players"], first["played"]) == ("pair_games", pairs_at(match, 1)[0], 3)


def test_fixed_pairs_have_no_list_of_players_and_a_walkover_wins_no_games(cast):
    people = cast.players("ABCDEF")
    event = cast.started([people[:2], people[2:4], people[4:]], best_of=3, preset="trinidad", format="round-robin")
    cast.beat(event, "A & B", "C & D", (2, 1))
    match = matches_of(event, state="ready")[0]
    cast.enter(match, absent=[match.sides.all()[0].entry_id])
    assert listed(event) == {"pair_games": [(1, "A & B", 2), (2, "C & D", 1)]}


def test_each_table_gets_a_printed_card_and_more_matches_cost_the_screen_no_more_queries(cast):
    event, desk = team_event(cast, "ABCD", room=4), cast.browser(cast.scorer)
    first, second, _ = matches_of(event)
    side = second.sides.all()[0]
    team_line_ups.set_line_ups(cast.scorer, second, side.entry_id, {2: side.players[:2]})
    page = desk.get(f"/competitions/{event.pk}/print/table-cards/").text
    assert re.findall(r"<h2>(Table \d) |(B1 & B2)", page) == [
        *((f"Table {number}", "") for number in range(1, 5)),
        ("", "B1 & B2"),
    ]
    counts = []
    for match in (first, second):
        changes.add_totals(cast.scorer, match, 2, totals(match, 2, [2, 1]))
        with CaptureQueriesContext(connection) as queries:
            screen = desk.get(f"/competitions/{event.pk}/screen/").text
        counts.append(len(queries))
    assert ("<i>Table 4:</i> 2–1" in screen, counts[0]) == (True, counts[1])
