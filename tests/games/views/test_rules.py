"""Tests the rulebook and the pages that show it."""

from dataclasses import fields, replace

import pytest

import engine
from engine.rules import CHOICES, COUNTS


def text_of(rules):
    return " ".join(clause.text for section in engine.rulebook(rules) for clause in section.clauses)


@pytest.mark.parametrize("name", [field.name for field in fields(engine.Rules)])
def test_every_value_of_every_rule_reads_differently(name):
    """This fails if a rule is added to the engine but left out of the rulebook."""
    values = (
        [1, 2, 3]
        if name in (*COUNTS, "hands")
        else [{}, {"J": 1}, {"J": 2}]
        if name == "kick_points"
        else CHOICES[name]
    )
    auction = name in set(engine.PRESETS["pitch"].house_rules) - set(engine.PRESETS["don"].house_rules)
    rules = engine.preset("pitch" if auction else "seven-up-classic", players=4, partnerships=False)
    rules = replace(rules, hands=8) if name == "extra_hands" else rules
    assert len({text_of(replace(rules, **{name: value})) for value in values}) == len(values)


def test_each_preset_has_a_page_that_says_what_is_our_own_reading(cast):
    visitor = cast.browser(None)
    pages = {name: visitor.get(f"/rules/{name}/").content.decode() for name in engine.PRESETS}
    assert all(f"/rules/{name}/".encode() in visitor.get("/rules/").content for name in pages)
    assert [name for name, page in pages.items() if "Jaques" in page] == list(engine.PRESETS)[:5]
    assert not any("House rule" in page for page in pages.values())
    assert 'would win the game. <a class="tag" href="#reading">Our reading' in pages["all-fours"]
    assert "Jack 3, Six 2, Ace 1" in pages["trinidad"]
    assert "Five 10, Nine 9, Ace 4, King 3, Queen 2, Jack 1. In other suits: Five 5" in pages["nine-card-don"]


def test_a_competitions_page_marks_its_house_rules(cast):
    cup = cast.draft(preset="pitch", house_rules={"target": 21, "stick_the_dealer": True})
    page = cast.browser(None).get(f"/competitions/{cup.pk}/rules/").content.decode()
    marked = [line.split("<li>")[1].split(" <span")[0] for line in page.splitlines() if "House rule" in line]
    assert marked == ["If all the others pass, the dealer must bid.", "The first player to reach 21 points wins."]
