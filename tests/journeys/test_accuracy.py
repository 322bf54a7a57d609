"""Follows a player from the leaderboard to their accuracy, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults

pytestmark = pytest.mark.slow

TEN_REVIEWED_GAMES = """
import engine
from engine.bots import coach
from games.coach import accuracy, demo
from games.history import records
from games.models import Game
from tournaments.clubs import founding, players
from tournaments.models import Membership, User

users = [User.objects.create_user(f"accurate-{name[:2]}", name=name) for name in ("Ann Lee", "Cecil Baptiste")]
club = founding.found_club(users[0], "The Anchor", "accurate")
Membership.objects.create(club=club, user=users[1], role="member")
demo.add_rated_games([players.add_self(user, club) for user in users], 10)
for game in Game.objects.filter(table__club=club):
    accuracy.count_game(game, coach.cost_decisions(engine.replay(records.build_record(game)), effort=0.02))
"""


def test_the_leaderboard_leads_to_where_a_players_chances_go(site, person):
    made = site.run("shell", "-c", TEN_REVIEWED_GAMES)
    assert made.returncode == 0, made.stderr
    page = person("Ann", phone=True).page
    page.goto("/clubs/accurate/ratings/")
    expect(page.locator(".phone-only .error-rate")).to_have_count(2, timeout=20_000)
    assert accessibility_faults(page) == []
    page.get_by_role("link", name="Cecil Baptiste").click()
    for words in ("10 reviewed games", "in the last 5 games", "Guarding the Jack"):
        expect(page.locator("#accuracy")).to_contain_text(words)
    assert accessibility_faults(page) == []
