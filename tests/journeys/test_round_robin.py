"""A Caribbean round robin with a late entry and a withdrawal, run from its pages."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.events import begin_event
from tests.journeys.test_formats import open_match, view

#: Each match's winner and loser, the loser's games in a race to 17, and the hang jacks of each.
RESULTS = {
    ("Aces", "Bullseyes"): (15, 4, 2),
    ("Aces", "Clubs"): (9, 3, 3),
    ("Aces", "Deuces"): (16, 1, 5),
    ("Bullseyes", "Clubs"): (12, 2, 0),
    ("Bullseyes", "Deuces"): (11, 6, 1),
    ("Clubs", "Deuces"): (14, 0, 2),
    ("Eagles", "Aces"): (13, 2, 2),
    ("Eagles", "Bullseyes"): (10, 5, 4),
    ("Eagles", "Clubs"): (16, 3, 1),
    ("Eagles", "Deuces"): (8, 1, 0),
}
TEAMS = ["Aces", "Bullseyes", "Clubs", "Deuces", "Eagles"]


def worked_out(played, walkovers, byes):
    """Return the table's rows, by the rules of the scheme: name, played, games for and against, and hang jacks."""
    lines = {team: [] for team in TEAMS}
    for winner, loser in played:
        games, ours, theirs = RESULTS[winner, loser]
        lines[winner].append((17, games, ours, theirs))
        lines[loser].append((games, 17, theirs, ours))
    for team in byes:
        averages = [sum(column) // len(column) for column in zip(*lines[team], strict=True)]
        lines[team].append((17, *averages[1:]))
    for winner, loser in walkovers:
        lines[winner].append((17, 0, 0, 0))
        lines[loser].append((0, 17, 0, 0))
    rows = [(team, len(own), *map(sum, zip(*own, strict=True))) for team, own in lines.items()]
    return sorted(rows, key=lambda row: (-row[2], row[3]))


def table_shown(olive):
    view(olive, "Table")
    expect(olive.page.locator(".standings tbody tr")).to_have_count(len(TEAMS))
    rows = olive.page.locator(".standings tbody tr").evaluate_all(
        "rows => rows.map(row => [row.querySelector('th a').firstChild, ...row.querySelectorAll('.number')]"
        ".map(cell => cell.textContent.trim()))"
    )
    return [(name, int(played), *map(int, figures)) for name, played, _, _, _, *figures in rows]


def round_shown(olive, event, number):
    """Return the round's matches, each as the names of its sides."""
    olive.page.goto(f"{event}?view=matches&round={number}")
    cards = olive.page.locator(".match").all()
    return [card.locator(".side > span").all_text_contents() for card in cards]


def play_round(olive, event, number):
    """Enter the results of a round. Return its matches as (winner, loser), and who had its bye."""
    sides = round_shown(olive, event, number)
    to_play = [card.locator(".side > span").all_text_contents() for card in olive.page.locator(".match.ready").all()]
    pairs = [pair for pair in RESULTS if sorted(pair) in map(sorted, to_play)]
    for winner, loser in pairs:
        games, *hang_jacks = RESULTS[winner, loser]
        open_match(olive, winner, loser)
        for team, won, hung in zip((winner, loser), (17, games), hang_jacks, strict=True):
            olive.page.get_by_role("group", name="Games won").get_by_label(team).fill(str(won))
            olive.page.get_by_role("group", name="Hang jacks").get_by_label(team).fill(str(hung))
        olive.press("Save the result")
        expect(olive.page.get_by_role("navigation", name="Views of the event")).to_be_visible()
        expect(olive.page.locator(".match.ready", has_text=winner).filter(has_text=loser)).to_have_count(0)
    return pairs, [home for home, away in sides if away == "Bye"]


@pytest.mark.slow
def test_a_caribbean_round_robin_with_a_late_entry_and_a_withdrawal(person):
    olive = person("Olive", phone=True).sign_up()
    olive.press("Found a club")
    olive.fill("Name of the club", "Harbour Sports Club")
    olive.press("Found the club")
    begin_event(olive, "Something else", "Carnival Cup", scheme="Caribbean round robin")
    olive.press("Create and take entries")
    event = olive.page.url
    olive.fill("New teams", "\n".join(TEAMS[:4]))
    olive.press("Enter them")
    olive.press("Make the draw")
    olive.press("Publish")
    played, byes = play_round(olive, event, 1)

    # A fifth team makes the field odd, so that each team now has a bye. Its own is in the round that it missed.
    view(olive, "Entries")
    olive.fill("New teams", "Eagles")
    olive.press("Enter them")
    expect(olive.page.get_by_role("heading", name="5 entries")).to_be_visible()
    assert accessibility_faults(olive.page) == []
    assert ["Eagles", "Bye"] in round_shown(olive, event, 1)
    byes.append("Eagles")
    for number in (2, 3):
        pairs, resting = play_round(olive, event, number)
        played, byes = played + pairs, byes + resting
    assert table_shown(olive) == worked_out(played, [], byes)

    # A team that has played three matches leaves. Its last match is a walkover, and its bye is never earned.
    ahead = [sides for number in (4, 5) for sides in round_shown(olive, event, number)]
    leaver = next(home for home, away in ahead if away == "Bye")
    view(olive, "Entries")
    olive.press(f"Withdraw {leaver}")
    expect(olive.page.get_by_text("Withdrew")).to_be_visible()
    ((rival,),) = [set(sides) - {leaver} for sides in ahead if leaver in sides and "Bye" not in sides]
    # The walkover counts only once its round is played.
    assert table_shown(olive) == worked_out(played, [], byes)
    for number in (4, 5):
        pairs, resting = play_round(olive, event, number)
        played, byes = played + pairs, byes + resting

    final = worked_out(played, [(rival, leaver)], byes)
    expect(olive.page.locator(".champion")).to_contain_text(final[0][0])
    assert (len(played), sorted(byes)) == (9, [team for team in TEAMS if team != leaver])
    assert table_shown(olive) == final
    assert accessibility_faults(olive.page) == []
