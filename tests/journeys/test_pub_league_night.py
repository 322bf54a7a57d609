"""A pub league's secretary and two new captains run a season from their phones, from an empty club to its prizes."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults

SQUADS = {
    "Crown": ["Cal Hirst", "Ada Firth", "Ben Sykes", "Dot Lumb"],
    "Fleece": ["Fay Booth", "Eli Crowther", "Gus Dyson", "Hal Armitage"],
    "Plough": ["Ivy Kaye", "Jim Senior"],
}
PRIZES = {"Fleece": 35, "Crown": 14, "Plough": 21}
FULL_NAME = {name.split()[0]: name for squad in SQUADS.values() for name in squad}


def fill_in(who, number, team, points=None, players=()):
    if points is not None:
        who.fill(f"Game {number}, {team}, points", str(points))
    for seat, name in enumerate(players, 1):
        who.page.get_by_label(f"Game {number}, {team}, player {seat}").select_option(label=FULL_NAME[name])


def expected_table(matches):
    """Work the Yorkshire table out from the games: 2 points a game, and 2 for the higher total of points."""
    table = Counter()
    for games in matches:
        scored = Counter()
        for game in games:
            table[max(game, key=lambda team: game[team][0])] += 2
            scored.update({team: points for team, (points, _) in game.items()})
        table[scored.most_common(1)[0][0]] += 2
    return dict(table)


def expected_averages(games):
    played, won = Counter(), Counter()
    for game in games:
        for points, names in game.values():
            played.update(names.split())
            won.update(names.split() if points == 15 else ())
    return {FULL_NAME[name]: (games, won[name]) for name, games in played.items()}


def rows_of(who):
    """Return the page's league table rows by name, each as a dictionary from column heading to cell text."""
    return who.page.locator(".league-table").evaluate_all(
        """tables => Object.fromEntries(tables.flatMap(table => [...table.tBodies[0].rows].map(row => [
          row.querySelector("th a").firstChild.textContent.trim(),
          Object.fromEntries([...row.cells].map((cell, at) => [table.rows[0].cells[at].textContent, cell.textContent])),
        ])))"""
    )


def save_team(who, team):
    who.fill("Name of the team", team)
    for name in SQUADS[team]:
        who.page.get_by_role("checkbox", name=name).check()
    who.press("Save the team")


def start_season(secretary):
    """Start a season of one round, which was played five days ago."""
    night = datetime.now(UTC).date() - timedelta(days=5)
    secretary.tab("Leagues")
    secretary.press("New season")
    secretary.page.get_by_role("link", name="Yorkshire league").click()
    for label, text in (("League", "Spen Valley"), ("Season", "Winter"), ("Starts on or after", str(night))):
        secretary.fill(label, text)
    secretary.page.get_by_label("Match night").select_option(str(night.weekday()))
    secretary.fill("At", "00:00")
    secretary.page.get_by_label("Home and away").uncheck()
    secretary.page.get_by_text("and late results").click()
    secretary.fill("Deduction for a late result", "1")
    secretary.press("Go on to the divisions")
    secretary.fill("Teams in Division 1", "Crown @ The Crown\nFleece @ The Fleece")
    secretary.press("Add a division")
    secretary.fill("Teams in Division 2", "Plough @ The Plough\nSwan @ The Swan")
    secretary.press("Save, and see the fixtures")
    secretary.press("Publish the fixtures")


def set_fee_and_collect(secretary):
    """Charge £20 a team. The Crown pay only £12.50, so £72.50 comes in, of which the club keeps £2.50."""
    secretary.press("Settings")
    secretary.press("Fee and prizes")
    secretary.page.get_by_label("Currency").select_option("GBP")
    secretary.fill("Entry fee", "£20")
    for row, share in ((1, "50%"), (2, "20%"), (3, "30%")):
        secretary.fill(f"Prize {row}", share)
    secretary.page.get_by_text("What the club keeps or adds").click()
    secretary.fill("The club keeps", "2,50")
    assert accessibility_faults(secretary.page) == []
    secretary.press("Save")
    for team in ("Fleece", "Plough", "Swan"):
        secretary.press(f"Record £20.00 from {team}")
    secretary.page.get_by_role("link", name="Crown").click()
    secretary.fill("Amount", "12.50")
    secretary.press("Record a payment")
    expect(secretary.page.locator(".figures")).to_contain_text("Still owed£7.50")
    assert accessibility_faults(secretary.page) == []


@pytest.mark.slow
def test_a_season_is_charged_for_chased_and_corrected_and_its_prizes_follow_the_table(person):
    secretary = person("Sue Haigh", phone=True, timezone_id="UTC").sign_up()
    secretary.press("Found a club")
    secretary.fill("Name of the club", "Spen Valley Fours")
    secretary.press("Found the club")
    club = secretary.page.url
    secretary.tab("Members")
    joining_link = secretary.page.locator(".share input").input_value()
    cal, fay = (person(name, phone=True).sign_up(joining_link) for name in ("Cal Hirst", "Fay Booth"))
    secretary.tab("Players")
    others = [name for name in FULL_NAME.values() if name not in (cal.name, fay.name)]
    secretary.page.locator("main textarea").fill("\n".join(others))
    secretary.page.locator("main form:has(textarea) button").click()
    for who, team in ((cal, "Crown"), (fay, "Fleece"), (secretary, "Plough")):
        who.page.goto(f"{club}teams/")
        who.press("New team")
        save_team(who, team)
    start_season(secretary)
    season = secretary.page.url
    set_fee_and_collect(secretary)

    # Both results are late. The secretary reminds the captains of one, and deducts a point for the other.
    secretary.page.goto(season)
    secretary.press("Results to chase")
    secretary.press("Remind")
    secretary.page.locator(".chase", has_text="Plough").get_by_role("button", name="Deduct from").click()
    expect(secretary.page.locator("#deductions li")).to_have_count(1)
    assert accessibility_faults(secretary.page) == []

    # These are the true results, as written on the paper cards.
    top_match = [
        {"Crown": (15, "Ada Ben"), "Fleece": (9, "Eli Fay")},
        {"Crown": (11, "Cal Dot"), "Fleece": (15, "Gus Hal")},
        {"Crown": (15, "Ada Cal"), "Fleece": (14, "Fay Hal")},
        {"Crown": (3, "Ben Dot"), "Fleece": (15, "Eli Gus")},
    ]
    other_match = [
        {"Plough": (points, "Ivy Jim"), "Swan": (against, "")}
        for points, against in ((15, 4), (15, 12), (8, 15), (15, 0))
    ]

    # Cal's card names Gus where Hal played, and he does not know who was against them in the last game.
    cal.page.goto("/my-matches/")
    expect(cal.page.get_by_text("the result is late. Please send it")).to_be_visible()
    cal.page.get_by_role("link", name="Fill in the match card").click()
    expect(cal.page.get_by_label("Game 1, Crown, player 1")).to_have_value("")
    for number, (game, opponents) in enumerate(zip(top_match, ("Eli Fay", "Gus Hal", "Fay Gus", ""), strict=True), 1):
        fill_in(cal, number, "Crown", game["Crown"][0], game["Crown"][1].split())
        fill_in(cal, number, "Fleece", game["Fleece"][0], opponents.split())
    cal.press("Send the card")
    expect(cal.page.get_by_role("button", name="Withdraw the report")).to_be_visible()
    match = cal.page.url

    # Cal drops Dot from the squad before the card is confirmed.
    cal.page.goto(f"{club}teams/")
    cal.page.get_by_label("Edit Crown").click()
    cal.page.get_by_role("checkbox", name="Dot Lumb").uncheck()
    cal.press("Save the team")

    # Fay leaves the scores alone, and corrects her own team's players.
    fay.page.goto("/my-matches/")
    fay.page.get_by_role("link", name="Confirm the result").click()
    fay.press("Add your players")
    expect(fay.page.get_by_label("Game 2, Crown, player 1")).to_be_disabled()
    fill_in(fay, 3, "Fleece", players=["Fay", "Hal"])
    fill_in(fay, 4, "Fleece", players=["Eli", "Gus"])
    fay.press("Send the card")
    expect(fay.page.locator("#games .result")).to_have_count(4)

    # The secretary enters the other card, on which nobody wrote down the Swan's players.
    expect(secretary.page.locator(".chase")).to_have_count(1)
    secretary.press("Enter the result")
    secretary.press("Fill in the match card")
    for number, game in enumerate(other_match, 1):
        for team, (points, names) in game.items():
            fill_in(secretary, number, team, points, names.split())
    secretary.press("Save the result")
    expect(secretary.page.get_by_text("Every result of the season is in.")).to_be_visible()
    secretary.page.get_by_role("button", name="Remove the deduction").click()
    expect(secretary.page.get_by_text("is removed, and will not be made again")).to_be_visible()

    # The secretary corrects a game whose scores were swapped, which changes who wins Division 1.
    secretary.page.goto(match)
    secretary.page.get_by_text("Correct the result", exact=True).click()
    secretary.press("Open the match card")
    top_match[2] = {"Crown": (14, "Ada Cal"), "Fleece": (15, "Fay Hal")}
    for team, (points, _) in top_match[2].items():
        fill_in(secretary, 3, team, points)
    secretary.press("Save the result")
    expect(secretary.page.get_by_text("Game 3", exact=True)).to_be_visible()
    secretary.press("Make the change")
    expect(secretary.page.get_by_text("The result is saved.")).to_be_visible()

    cal.page.goto(season)
    table = {team: int(row["Pts"]) for team, row in rows_of(cal).items()}
    assert table == expected_table([top_match, other_match]) == {"Plough": 8, "Fleece": 8, "Crown": 2, "Swan": 2}
    for division, games in enumerate((top_match, other_match)):
        cal.page.goto(season)
        cal.page.get_by_role("link", name="Averages").nth(division).click()
        expect(cal.page.get_by_role("columnheader", name="Player")).to_be_visible()
        averages = {name: (int(row["Games"]), int(row["Won"])) for name, row in rows_of(cal).items()}
        assert averages == expected_averages(games)
    fay.page.goto(season)
    expect(fay.page.locator("#money")).not_to_contain_text("owe")
    cal.page.goto(season)
    expect(cal.page.locator("#money")).to_contain_text("You owe £7.50")
    cal.press("Prizes")
    paid_out = cal.page.locator(".prizes li:has(.number)")
    expect(paid_out).to_have_text([re.compile(rf"{name}\s+£{pounds}\.00") for name, pounds in PRIZES.items()])
    assert accessibility_faults(cal.page) == []
    secretary.page.goto(f"{season}money/")
    secretary.press("Statement")
    expect(secretary.page.get_by_role("row", name="Prizes £70.00")).to_be_visible()
    cal.tab("Ratings")
    rated = cal.page.locator(".leaderboard th a")
    expect(rated).to_have_count(8)
    assert set(rated.all_text_contents()) == {*SQUADS["Crown"], *SQUADS["Fleece"]}
