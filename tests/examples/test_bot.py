"""Runs the example bot against a real site."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import httpx

BOT = Path(__file__).resolve().parents[2] / "examples" / "bot.py"


def test_the_example_bot_plays_a_whole_game(site):
    token = site.client.headers["Authorization"].removeprefix("Bearer ")
    env = os.environ | {"ALLFOURS_TOKEN": token, "no_proxy": "127.0.0.1"}
    watch, outcome = subprocess.check_output(
        [sys.executable, BOT, site.url], env=env, text=True, timeout=120
    ).splitlines()
    assert re.fullmatch(r"(operator|Kit \(bot\)) wins the game.*", outcome)
    code = re.fullmatch(r"Watch at \S+/tables/(\w+)/", watch)[1]
    record = httpx.get(f"{site.url}/tables/{code}/games/1.json", verify=False).json()
    assert sum(len(hand["actions"]) for hand in record["hands"]) > 12


def test_the_example_bot_names_its_longest_suit_and_ranks_a_joker():
    choose = runpy.run_path(str(BOT))["choose"]
    naming = {"cards": ["2C", "3H", "4H", "X1"], "legal": [f"trumps {suit}" for suit in "CDHS"]}
    assert choose({"phase": "name-trumps", "you": naming}) == "trumps H"
    assert choose({"phase": "play", "you": {"legal": ["play TH", "play X2"]}}) == "play X2"
