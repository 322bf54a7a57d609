"""The prize list, the statement and the API."""

import csv
import io

from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from tests.support.cast import entry_named, match_between, matches_of
from tests.support.pages import Page
from tests.tournaments.hall.scenes import in_a_hall
from tests.tournaments.leagues.scenes import play_out, publish_season
from tests.tournaments.money.scenes import charge, pay, winnings
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, withdrawals
from tournaments.leagues import closing
from tournaments.money import payments, pots
from tournaments.money.prize_table import CUP, Award, Portion


def test_prizes_share_ties_and_follow_a_correction(cast):
    event = cast.started(cast.players("ABCD"))
    pot = charge(cast, event, 334, prizes=["50%", "30%", "20%", "0", "1"], kept=Portion(100), added=101)
    for entry in event.entries.all():
        pay(cast, pot, entry, 334)
    assert winnings(event)[:2] == [("1st place", None, 619), ("2nd place", None, 371)]
    cast.favourites_win(event)
    shared = [("3rd place", "C", 124), ("3rd place", "D", 123), ("5th place", None, 100)]
    assert winnings(event) == [("1st place", "A", 619), ("2nd place", "B", 371), *shared]
    cast.enter(match_between(event, "A", "B"), [0, 1])
    assert winnings(event) == [("1st place", "B", 619), ("2nd place", "A", 371), *shared]
    text = Page(cast, None, f"/competitions/{event.pk}/prizes/").text
    assert "The pot £13.37" in text
    assert "1st place B £6.19 2nd place A £3.71 3rd place, shared C £1.24" in text
    text = Page(cast, cast.scorer, f"/competitions/{event.pk}/money/statement/").text
    assert "Received £13.36 Kept by the club £1.00 Added by the club £1.01 Prizes £12.37 Not given out £1.00" in text


def test_an_entry_that_withdrew_from_a_table_is_passed_over(cast):
    event = cast.started(cast.players("ABC"), format="round-robin")
    charge(cast, event, 0, prizes=["3", "2", "1"])
    cast.beat(event, "A", "B")
    cast.beat(event, "A", "C")
    withdrawals.withdraw(cast.owner, entry_named(event, "A"))
    cast.beat(event, "C", "B")
    assert winnings(event) == [("1st place", "C", 300), ("2nd place", "B", 200), ("3rd place", None, 100)]


def test_a_season_has_prizes_for_its_divisions_and_cup_and_passes_them_on(cast):
    season = publish_season(cast, "A B", "C D", has_cup=True, options={"legs": 1})
    prizes = {Award(level=1): "40", Award(level=2): "20", Award("most-games-won", 1, 2): "5", Award(level=CUP): "10"}
    charge(cast, season, 0, prizes=prizes)
    play_out(cast, season.divisions[1])
    assert [name for _, name, _ in winnings(season)] == [None, "C", "C", None]
    for competition in (season.divisions[0], season.cup):
        play_out(cast, competition)
    assert [name for _, name, _ in winnings(season)] == ["A", "C", "C", "A"]
    following = closing.close_season(cast.owner, season, "Next")
    assert [amount for _, _, amount in winnings(following)] == [4000, 2000, 500, 1000]
    assert "Cup 1st place A £10.00" in Page(cast, None, f"/competitions/{season.cup.pk}/prizes/").text


def test_players_who_are_level_share_a_prize_from_the_match_cards(cast):
    a, b, c, d = cast.players("ABCD")
    event = cast.draft(entry_kind="team")
    for name, squad in (("Us", [a, b]), ("Them", [c, d])):
        registration.enter(cast.owner, event, squad, title=name)
    charge(cast, event, 0, prizes={Award("player_games"): "5.01"})
    drafts.publish_draw(cast.owner, event)
    match = matches_of(event)[0]
    line_ups = [[player.pk for player in side.players] for side in match.sides.all()]
    points = [event.game_rules.target if str(side) == "Us" else 0 for side in match.sides.all()]
    cast.enter(match, by_game=[{"points": points, "line_ups": line_ups}])
    assert winnings(event) == [("Most games, by player", "A", 251), ("Most games, by player", "B", 250)]
    assert "Most games, by pair" in Page(cast, None, f"/competitions/{event.pk}/prizes/").text


def test_the_form_keeps_what_was_typed_and_names_each_fault(cast):
    event = cast.draft(entry_kind="pair")
    first = Page(cast, cast.organiser, f"/competitions/{event.pk}/money/settings/")
    page = first.press("Add more prizes", currency="EUR", fee="5,50", prize_0="60%", prize_1="50%")
    assert ("add up to 110%" in page.text, pots.find_pot(event)) == (True, None)
    assert "That has a prize already" in page.press("Save", award_1="None/place/1").text
    page.press("Save", prize_1="40 %", prize_4="2 €", kept="10%")
    table = pots.prize_table_of(pots.find_pot(event))
    assert [(award.place, *portion) for award, portion in table.prizes.items()] == [
        (1, 6000, True),
        (2, 4000, True),
        (5, 200, False),
    ]
    assert "changed while you had the page open" in first.press("Save", currency="EUR").text
    Page(cast, cast.organiser, first.path).press("Save")
    assert (pots.prize_table_of(pots.find_pot(event)), pots.find_pot(event).fee) == (table, 550)


def test_the_statement_has_real_numbers_and_no_formulas(cast):
    event = cast.started(cast.players(["=1+1", "Zoë"]))
    pot = charge(cast, event, 1250, prizes=["100%"], currency="KWD")
    entry = entry_named(event, "=1+1")
    pay(cast, pot, entry, 1500, note="@SUM(A1)")
    pay(cast, pot, entry, 250, "refund")
    payments.take_back_payment(cast.owner, pay(cast, pot, entry_named(event, "Zoë"), 5))
    cast.enter(matches_of(event)[0], [0, 1])
    client, path = cast.browser(cast.scorer), f"/competitions/{event.pk}/statement"
    rows = list(csv.reader(io.StringIO(client.get(f"{path}.csv").content.decode("utf-8-sig"))))
    assert [(*row[:3], *row[4:8]) for row in rows[1:]] == [
        ("total", "Received", "", "1.250", "", "", ""),
        ("total", "Prizes", "", "1.250", "", "", ""),
        ("total", "Still owed", "", "1.250", "", "", ""),
        ("fee", "'=1+1", "", "", "1.250", "1.250", "0.000"),
        ("fee", "Zoë", "", "", "1.250", "0.000", "1.250"),
        ("payment", "'=1+1", "'@SUM(A1)", "1.500", "", "", ""),
        ("refund", "'=1+1", "", "-0.250", "", "", ""),
        ("taken back", "Zoë", "", "0.005", "", "", ""),
        ("prize", "Zoë", "1st place", "1.250", "", "", ""),
    ]
    sheet = load_workbook(io.BytesIO(client.get(f"{path}.xlsx").content)).active
    assert (sheet["E8"].value, sheet["E8"].number_format, sheet["B8"].value) == (-0.25, "#,##0.000", "=1+1")
    assert "f" not in {cell.data_type for row in sheet.rows for cell in row}


def test_the_api_sets_terms_records_exact_amounts_and_lists_prizes(cast):
    event, api = cast.started(cast.players("AB")), cast.api(cast.organiser)
    path, entry = f"/competitions/{event.pk}", entry_named(event, "A")
    assert (api.ok("GET", f"{path}/money")["fee"], api("GET", f"{path}/statement").status_code) == ("0", 409)
    body = {"currency": "USD", "fee": "5.10", "prizes": [{"percent": 75}, {"place": 2, "amount": 0.1}]}
    for fault, cause in (
        ({"currency": ""}, "three-letter"),
        ({"fee": "5.105"}, "2 decimal places"),
        ({"prizes": [{"amount": 1, "percent": 1}]}, "either"),
        ({"prizes": [{"amount": 1, "ranking": "plate"}]}, "does not have"),
        ({"prizes": [{"amount": 1}, {"amount": 2}]}, "same thing"),
    ):
        assert cause in api("PUT", f"{path}/money", body | fault).json()["detail"]
    assert api.ok("PUT", f"{path}/money", body)["prizes"][1]["amount"] == "0.10"
    made = [api.ok("POST", f"{path}/payments", {"entry": entry.pk, "amount": each}) for each in (0.1, 0.2, "9")]
    api.ok("DELETE", f"/payments/{made[2]['id']}")
    statement = api.ok("GET", f"{path}/statement")
    assert (statement["received"], statement["owed"], statement["balances"][0]["owes"]) == ("0.30", "9.90", "4.80")
    cast.favourites_win(event)
    prizes = api.ok("GET", f"{path}/prizes")["items"]
    assert [(each["name"], each["amount"]) for each in prizes[:2]] == [("A", "0.15"), ("B", "0.10")]


def test_more_entries_and_payments_take_no_more_queries(cast):
    event, client, counts = in_a_hall(cast, [], 2, entry_kind="player"), cast.browser(cast.scorer), []
    pot = charge(cast, event, 500, prizes=["100%"])
    for names in ("A", "BCD"):
        for player in cast.players(names):
            pay(cast, pot, registration.enter(cast.owner, event, [player]), 200)
        with CaptureQueriesContext(connection) as queries:
            for page in ("desk/", "money/", "money/statement/"):
                assert "£2.00" in client.get(f"/competitions/{event.pk}/{page}").text
        counts.append(len(queries))
    assert counts[1] <= counts[0]
