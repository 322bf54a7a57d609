"""Reading and showing amounts, and splitting a pot."""

import random

import pytest

from core.errors import Invalid
from tournaments.money.currencies import currency_names, find_currency, local_currency_code
from tournaments.money.prize_table import Award, Portion, PrizeTable, share_among_ties
from tournaments.money.typed_amounts import as_typed, parse_amount, parse_portion

READ = {
    "GBP": {"5": 500, "£5": 500, " £ 5.5 ": 550, "5,50": 550, ".50": 50, "50p": 50, "5.": 500, "5 gbp": 500}
    | {"1,000": 100_000, "1 000,50": 100_050, "1.000,50": 100_050, "£1,234,567.89": 123_456_789, "0.29": 29},
    "EUR": {"5,50 €": 550, "5,-": 500, "20c": 20, "1.000.000": 100_000_000},
    "TTD": {"$20": 2000, "TT$20": 2000, "TTD 20": 2000},
    "INR": {"₹1,00,000": 10_000_000},
    "CHF": {"1’000.05": 100_005},
    "JPY": {"¥500": 500, "1,000": 1000, "1.000": 1000, "500.00": 500},
    "KWD": {"1.250": 1250, "0,250": 250, "1,25": 1250, "1,000.000": 1_000_000, "KWD 2": 2000},
}
REFUSED = {
    "GBP": {"1.000": "Type 1000 or 1.00", "5.555,5.5": "in figures", "0.555": "2 decimal places", "$5": "in GBP"}
    | {"-5": "negative", "£−5": "negative", "five": "in figures", "": "in figures", "5 50": "in figures"}
    | {"1,00,0": "in figures", "1e3": "in figures", "5k": "leave out “k”", "1.5p": "in figures", "9" * 30: "from 0 to"},
    "TTD": {"US$20": "in TTD"},
    "JPY": {"5,50": "no decimal places"},
    "KWD": {"1,000": "Type 1000 or 1.000"},
}


def test_amounts_are_read_as_people_type_them():
    assert {code: {text: parse_amount(text, find_currency(code)) for text in READ[code]} for code in READ} == READ


@pytest.mark.parametrize(("code", "text"), [(code, text) for code in REFUSED for text in REFUSED[code]])
def test_an_unclear_amount_is_refused_with_the_cause(code, text):
    with pytest.raises(Invalid) as refusal:
        parse_amount(text, find_currency(code))
    assert REFUSED[code][text] in refusal.value.message


def test_whatever_the_site_shows_reads_back_as_the_same_amount():
    for currency in map(find_currency, ("GBP", "TTD", "EUR", "JPY", "KWD", "XCD", "CHF", "XOF", "ZAR", "BRL")):
        for amount in (1, 550, 1000, 100_000, 123_456_789):
            shown = (currency.format(amount), as_typed(Portion(amount), currency))
            assert [parse_amount(text, currency) for text in shown] == [amount, amount], shown
    shown = [find_currency(code).format(-125_050) for code in ("GBP", "TTD", "JPY", "KWD")]
    assert shown == ["−£1,250.50", "−$1,250.50", "−¥125,050", "−KWD\N{NO-BREAK SPACE}125.050"]


def test_the_currencies_are_those_in_use_and_a_time_zone_suggests_one():
    assert ("GBP" in currency_names(), "DEM" in currency_names()) == (True, False)
    zones = ("Europe/London", "America/Port_of_Spain", "Asia/Kolkata", "UTC")
    assert list(map(local_currency_code, zones)) == ["GBP", "TTD", "INR", ""]


def test_percentages_are_exact_and_limited():
    pounds = find_currency("GBP")
    assert [parse_portion(text, pounds, "") for text in ("12,5 %", "100%")] == [(1250, True), (10_000, True)]
    assert as_typed(Portion(10_000, True), pounds) == "100%"
    for text in ("101%", "33.333%", "%"):
        with pytest.raises(Invalid, match="percentage"):
            parse_portion(text, pounds, "")
    with pytest.raises(Invalid, match="add up to 110%"):
        PrizeTable({Award(place=1): Portion(6000, True), Award(place=2): Portion(5000, True)})


def test_the_club_and_fixed_prizes_come_first_and_percentages_share_the_rest():
    portions = [Portion(5000, True), Portion(3000, True), Portion(2000, True), Portion(500)]
    table = PrizeTable({Award(place=at): each for at, each in enumerate(portions, 1)}, Portion(1000, True), 200)
    split = table.split(3337)
    assert (split.kept, split.pot, list(split.prizes.values()), split.left) == (333, 3204, [1352, 811, 541, 500], 0)
    assert (list(table.split(100).prizes.values()), table.split(100).short) == ([0, 0, 0, 500], 210)
    assert PrizeTable.from_dict(table.as_dict()) == table


def test_those_who_are_level_pool_the_places_that_they_fill():
    prizes = {1: 5000, 2: 3000, 3: 2001}
    assert share_among_ties([1, 2, 3, 3], prizes) == [5000, 3000, 1001, 1000]
    assert share_among_ties([1, 1, 1, 4], prizes) == [3334, 3334, 3333, 0]
    assert share_among_ties([1, 1], prizes) == [4000, 4000]


def test_no_minor_unit_is_ever_lost_or_invented():
    rng = random.Random(1)
    for _ in range(500):
        portions = [Portion(rng.randrange(2001), rng.random() < 0.7) for _ in range(rng.randrange(6))]
        kept = Portion(rng.randrange(10_001), rng.random() < 0.5)
        table = PrizeTable({Award(place=at): each for at, each in enumerate(portions, 1)}, kept, rng.randrange(999))
        split, scores = table.split(rng.randrange(20_000)), sorted(rng.choices(range(4), k=6))
        by_place = {award.place: amount for award, amount in split.prizes.items()}
        won = share_among_ties([scores.index(score) + 1 for score in scores], by_place)
        assert split.received + split.added + split.short == split.kept + sum(won) + split.left
        assert min([*won, split.left, split.kept]) >= 0
