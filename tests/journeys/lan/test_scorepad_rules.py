"""Checks that the browser adds up a scorepad as the engine does, under every preset and house rule."""

import itertools
import json
import random
from dataclasses import asdict, replace

import pytest

import engine
from engine import scorepad
from engine.rules import CHOICES, COUNTS
from engine.scorepad import Count, Scorepad, ThrownIn
from tests.engine.positions import every_preset_and_size
from tournaments.hall.scorepad_json import serialize_rules
from tournaments.pairing.match_rules import MatchRule
from tournaments.results.match_score import format_score

MATCH_RULES = [MatchRule("best-of", 3), MatchRule("race-to", 3), MatchRule("games", 2), MatchRule("timed")]
MATCH_RULES += [MatchRule("hands", 2)]
OPTIONS = CHOICES | dict.fromkeys(COUNTS, (1, 2, 5)) | {"min_bid": (1, 2), "kick_points": ({}, {"J": 2, "A": 1})}
IN_BROWSER = """async (cases) => {
  const site = document.querySelector("script[src$='site.js']").src;
  const { blankPad, dashed, enter, isOver } = await import(new URL("../tournaments/hall/scorepad/rules.js", site));
  return JSON.stringify(JSON.parse(cases).map(([rules, entries]) => {
    let pad = blankPad(rules);
    return entries.map((entry) => {
      try {
        pad = enter(rules, pad, entry);
      } catch (error) {
        return error.message;
      }
      const games = pad.games.map(({ scores, winner }) => [dashed(scores), winner]);
      return [pad.scores, games, pad.added.map(({ kind, side, points }) => [kind, side, points]), isOver(rules, pad)];
    });
  }));
}"""


def every_rule_set():
    """Return each preset at each table size, both unchanged and with each value of each of its house rules."""
    found = {}
    for name, players in every_preset_and_size():
        found[engine.preset(name, players=players)] = None
        for rule in set(engine.PRESETS[name].house_rules) - {"players"}:
            for value in OPTIONS[rule]:
                try:
                    found[engine.preset(name, players=players, **{rule: value})] = None
                except ValueError:
                    continue
    return sorted(found, key=repr)


def any_entry(rules, chance):
    """Return a random entry that the scorepad's buttons can make, whether or not it could happen."""
    sides = range(rules.sides)
    if scorepad.can_throw_in(rules) and chance.random() < 0.5:
        return ThrownIn()
    if chance.random() < 0.3:
        return replace(chance.choice(scorepad.immediate_points(rules)), side=chance.choice(sides))
    taken = {name: chance.choice(sides) for name in scorepad.counted_awards(rules) if chance.random() < 0.8}
    bid = {"bidder": chance.choice(sides), "bid": chance.choice(rules.bids)} if rules.bids else {}
    if cards := scorepad.counters_at_count(rules):
        taken["counters"] = {card.key: chance.choice(sides) for card in cards if chance.random() < 0.87}
    return Count(**taken, **bid, hung="jack" in scorepad.counted_awards(rules) and chance.random() < 0.3)


def in_the_engine(rules, match_rule, may_draw, chance):
    """Yield random taps as a phone sends them, each with the engine's resulting score or refusal."""
    pad = Scorepad.blank(rules)
    for _ in range(60):
        entry = any_entry(rules, chance)
        tap = {type(entry).__name__.lower(): {name: each for name, each in asdict(entry).items() if each is not None}}
        tap = {"thrown_in": True} if entry == ThrownIn() else tap
        try:
            pad = pad.enter(entry)
        except ValueError as error:
            yield tap, str(error)
            continue
        won = [sum(game.winner == side for game in pad.games) for side in range(rules.sides)]
        is_over = match_rule.kind != "timed" and bool(pad.games) and match_rule.is_over(won, may_draw)
        games = [[format_score(game.scores), game.winner] for game in pad.games]
        yield tap, [list(pad.scores), games, [[each.kind, each.side, each.points] for each in pad.added], is_over]
        if is_over:
            yield tap, "The match is over."
            return


@pytest.mark.slow
def test_the_browser_counts_and_refuses_as_the_engine_does(person):
    chance, cases, expected = random.Random(1), [], []
    for game, match in zip(every_rule_set(), itertools.cycle(itertools.product(MATCH_RULES, (True, False)))):
        rules = replace(game, hands=match[0].length, extra_hands=not match[1]) if match[0].is_hands else game
        taps, outcomes = zip(*in_the_engine(rules, *match, chance), strict=True)
        cases.append((serialize_rules(rules, *match), taps))
        expected.append(list(outcomes))
    page = person("Ann").page
    page.goto("/rules/")
    for case, found, wanted in zip(
        cases, json.loads(page.evaluate(IN_BROWSER, json.dumps(cases))), expected, strict=True
    ):
        assert found == wanted, case[0]
    assert len(cases) > 100
    assert len({each for outcomes in expected for each in outcomes if isinstance(each, str)}) == 8
