"""What the printed sheets say. `tests/journeys/lan/test_displays.py` prints them."""

import re
from html import unescape

from tests.tournaments.hall.scenes import floor_of, under_way
from tournaments.pairing.match_rules import MatchRule


def lines_of(cast, competition, name):
    """Return a sheet's text, with a line for each row or paragraph and a bar between cells."""
    page = cast.browser(cast.owner).get(f"/competitions/{competition.pk}/print/{name}/").text
    paper = " ".join(page.partition('class="paper"')[2].partition("</main>")[0].split())
    rows = (re.sub(r"</t[dh]>", " | ", row) for row in re.split(r"</tr>|</p>|</h2>", paper))
    return [" ".join(unescape(re.sub(r"<[^>]*>", "", row)).split()).strip(" |") for row in rows]


def test_a_drives_pairings_give_each_partner_and_everyone_who_sits_out(cast):
    competition = under_way(cast, cast.players("ABCDEF"), 2, format="drive", rounds=2)
    (table,) = floor_of(competition).seated
    (one, partner), against = table.match.sides.all()[0].players, table.match.sides.all()[1]
    sitters = sorted(set("ABCDEF") - {str(each) for side in table.match.sides.all() for each in side.players})
    by_name, by_table = lines_of(cast, competition, "names"), lines_of(cast, competition, "tables")
    assert {f"{one} | 1 | {partner} | {against}", f"{partner} | 1 | {one} | {against}"} <= set(by_name)
    assert [line for line in by_name if "Sitting out" in line] == [f"{name} | Sitting out" for name in sitters]
    assert f"Sitting out: {'; '.join(sitters)}" in by_table


def test_a_slip_tells_games_from_points(cast):
    competition = under_way(cast, cast.players("AB"), 1, match_rule=MatchRule("race-to", 4), house_rules={"target": 14})
    assert "All Fours to 14 points · Race to 4 games" in lines_of(cast, competition, "slips")


def test_a_knockouts_standings_give_no_place_to_those_who_are_still_in(cast):
    competition = under_way(cast, cast.players("ABCD"), 2)
    cast.beat(competition, "A", "D")
    rows = [line.split(" | ")[:2] for line in lines_of(cast, competition, "standings")[2:6]]
    assert [(place.isdecimal() or place, name) for place, name in rows] == [
        *(("Still in", name) for name in "ABC"),
        (True, "D"),
    ]
