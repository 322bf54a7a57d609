"""Tests the rulebook and the pages that show it."""

from contextlib import suppress
from dataclasses import fields, replace

import pytest

import engine
from engine.rules import CHOICES, TABLES


def text_of(rules):
    return " ".join(clause.text for section in engine.rulebook(rules) for clause in section.clauses)


@pytest.mark.parametrize("name", [field.name for field in fields(engine.Rules)])
def test_every_value_of_every_rule_reads_differently(name):
    """This fails if a rule is added to the engine but left out of the rulebook."""
    values = CHOICES.get(name) or ([{}, {"J": 1}, {"J": 2}] if name in TABLES else [1, 2])
    readings = []
    for game in engine.PRESETS:
        rules = engine.preset(game, players=4, partnerships=False, hands=8 if name == "extra_hands" else None)
        with suppress(ValueError):
            readings.append(len({text_of(replace(rules, **{name: value})) for value in values}))
    assert max(readings) == len(values)


@pytest.mark.parametrize("game", engine.PRESETS)
def test_every_house_rule_that_a_game_offers_shows_in_its_rules(game):
    # These two make a difference only where kicks score, and where there are more than two sides.
    for name in set(engine.PRESETS[game].house_rules) - {"players", "repeat_kicks_score", "gift_to"}:
        values = [{}, {"J": 1}] if name in TABLES else CHOICES.get(name, (1, 2))
        values = [value for value in values if value not in ("four", "high-after-run")]
        assert len({text_of(engine.preset(game, players=4, **{name: value})) for value in values}) == len(values), name


def test_each_preset_has_a_page_that_says_what_is_our_own_reading(cast):
    visitor = cast.browser(None)
    pages = {name: visitor.get(f"/rules/{name}/").content.decode() for name in engine.PRESETS}
    assert all(f"/rules/{name}/".encode() in visitor.get("/rules/").content for name in pages)
    assert [name for name, page in pages.items() if "Jaques" in page] == list(engine.PRESETS)[:5]
    assert not any("House rule" in page for page in pages.values())
    assert 'would win the game. <a class="tag" href="#reading">Our reading' in pages["all-fours"]
    assert "Jack 3, Six 2, Ace 1" in pages["trinidad"]
    assert "Five 10, Nine 9, Ace 4, King 3, Queen 2, Jack 1. In other suits: Five 5" in pages["nine-card-don"]
    assert "Nine 18, Five 10, Ace 4, King 3, Queen 2, Jack 1. In other suits: Nine 9, Five 5" in pages["irish-don"]
    assert "the next hand’s is worth 8 points more" in pages["phat"]
    assert "Six, Five, off Five, Four" in pages["pedro"]
    assert "Jack, off Jack, high Joker, low Joker, Ten, Nine" in pages["pitch-ten"]
    assert all("Our reading</a>" in pages[name] for name in ("irish-don", "phat", "pedro", "pitch-ten"))


def test_a_competitions_page_marks_its_house_rules(cast):
    cup = cast.draft(preset="pitch", house_rules={"target": 21, "stick_the_dealer": True})
    page = cast.browser(None).get(f"/competitions/{cup.pk}/rules/").content.decode()
    marked = [line.split("<li>")[1].split(" <span")[0] for line in page.splitlines() if "House rule" in line]
    assert marked == ["If all the others pass, the dealer must bid.", "The first player to reach 21 points wins."]
