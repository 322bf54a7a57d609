"""Checks which house rules the forms offer for each game."""

import pytest
from django.http import QueryDict

import engine
from core.errors import Invalid
from tournaments.competitions.house_rules import RulesForm, describe_house_rules, validate_rules

AUCTION = {"min_bid", "dealer_may_match", "stick_the_dealer", "low_to"}


@pytest.mark.parametrize(
    ("preset", "offered"),
    [
        ("irish-don", {"follow", "undertrump"}),
        ("phat", {"follow", "undertrump", "game_points"}),
        ("pedro", {"follow", "undertrump", *AUCTION}),
        ("pitch-ten", AUCTION),
    ],
)
def test_a_form_offers_only_what_applies(preset, offered):
    assert set(RulesForm(None, preset).fields) == {"preset", "target", *offered}


@pytest.mark.parametrize(
    ("preset", "lowest_bids", "matches"), [("pitch", "12", 3), ("pedro", "1234567", 2), ("pitch-ten", "12345", 2)]
)
def test_a_form_offers_the_bids_of_its_game(preset, lowest_bids, matches):
    fields = RulesForm(None, preset).fields
    assert [value for value, _ in fields["min_bid"].choices] == list(lowest_bids)
    assert len(fields["dealer_may_match"].choices) == matches


@pytest.mark.parametrize("preset", engine.PRESETS)
def test_a_form_sent_as_it_was_shown_changes_no_rule(preset):
    data = QueryDict(mutable=True)
    data.update({field.html_name: str(field.initial) for field in RulesForm(None, preset)})
    form = RulesForm(data)
    assert form.is_valid(), form.errors
    assert validate_rules(preset, form.house_rules()) == engine.preset(preset)


def test_house_rules_are_described_in_the_words_of_their_game():
    pedro = engine.preset("pedro", min_bid=6, low_to="capturer")
    assert describe_house_rules("pedro", pedro) == ["Lowest bid: six", "The Two of trumps goes to: whoever wins it"]
    assert describe_house_rules("phat", engine.preset("phat", game_points=10)) == ["Points for the muck: 10"]


def test_a_lowest_bid_that_is_too_high_for_its_game_is_refused():
    with pytest.raises(Invalid, match="from 1 to 7"):
        validate_rules("pedro", {"min_bid": 8})
