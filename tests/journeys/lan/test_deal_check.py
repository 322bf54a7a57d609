"""A phone checks a deal in a hall, where the browser offers no cryptography of its own."""

import hashlib
import json

import pytest
from playwright.sync_api import expect

import engine
from games.fairness.deck_hashes import hash_deck
from games.history import replays
from tests.journeys.accessibility import accessibility_faults

pytestmark = pytest.mark.slow


def outcomes(page):
    return page.locator("#deal-checks li").evaluate_all("checks => checks.map(check => check.className)")


def swap(deal, first, second):
    deck = deal["deck"].split()
    deck[first], deck[second] = deck[second], deck[first]
    return deal | {"deck": " ".join(deck)}


def rehash(deal):
    return deal | {"hash": hash_deck(deal["salt"], deal["deck"])}


def test_a_phone_checks_the_deal_that_it_saw_and_notices_each_kind_of_change(person):
    ann = person("Ann", phone=True)
    page = ann.page
    table = ann.host("all-fours")
    expect(page.locator("#hand button")).to_have_count(6)
    assert page.evaluate("crypto.subtle") is None
    ann.open_menu()
    shown = page.locator("#deck-hash code").inner_text()
    assert shown.startswith(page.locator("#deck-mark code").text_content())
    ann.press("Resign")
    ann.press("Replay")
    ann.press("Check the deal")
    expect(page.locator("#deal-verdict")).to_have_text("Hand 1 passes the check")
    expect(page.locator("#deal-checks")).to_contain_text("saw the same hash")
    page.get_by_text("Check it with another program").click()
    hashed = " ".join(page.locator(f"#deal-{name}").inner_text() for name in ("salt", "deck"))
    assert hashlib.sha256(hashed.encode()).hexdigest() == shown
    assert accessibility_faults(page) == []

    honest = page.evaluate("async url => (await fetch(url)).json()", f"{table}games/1/hands/1.json")
    deal, answer = honest["deal"], {}
    page.route("**/hands/1.json", lambda route: route.fulfill(json=answer))

    def check(changed):
        answer.update(honest, deal=changed)
        page.reload()
        expect(page.locator("#deal-verdict")).to_contain_text("Hand 1")
        return outcomes(page)

    assert check(swap(deal, 50, 51)) == ["failed", "passed", "failed"]
    assert check(rehash(swap(deal, 50, 51))) == ["passed", "passed", "failed"]
    assert check(rehash(swap(deal, 0, 1))) == ["passed", "failed", "failed"]
    assert check(deal | {"salt": None, "hash": None}) == ["unknown", "passed", "failed"]
    page.evaluate("""() => {
      const [note] = JSON.parse(localStorage["seen-deals"]);
      localStorage["seen-deals"] = JSON.stringify([{ ...note, cards: { 1: note.cards[0] } }]);
    }""")
    assert check(deal) == ["passed", "passed", "failed"]
    page.evaluate("localStorage.clear()")
    assert check(deal) == ["passed", "passed", "unknown"]
    assert check(deal | {"salt": None, "hash": None}) == ["unknown", "passed"]
    expect(page.locator("#deal-verdict")).to_have_text("Hand 1 has no hash")

    assert_the_browser_agrees_with_python(page)
    page.goto("/shuffle/")
    assert accessibility_faults(page) == []


def assert_the_browser_agrees_with_python(page):
    """Check the hash of texts of every length around a block's end, and the dealing of the rarer kinds of hand."""
    script = page.locator("script[src*='replay/replay']").get_attribute("src").rsplit("/", 1)[0]
    texts = ["♠" + "a" * length for length in range(130)]
    hashes = page.evaluate(f"async texts => texts.map((await import('{script}/sha256.js')).sha256)", texts)
    assert hashes == [hashlib.sha256(text.encode()).hexdigest() for text in texts]

    clubs_kicked = [card for card in engine.PACK if card[1] != "C"] + list(engine.PACK[3:13])
    for place, card in zip((24, 37, 50), engine.PACK[:3], strict=True):
        clubs_kicked.insert(place, card)
    for preset, deck, calls in [
        ("all-fours", engine.PACK, ["stand", "take"]),
        ("all-fours", engine.PACK, ["beg", "run"]),
        ("trinidad-tournament", clubs_kicked, ["beg", "run"]),
        ("nine-card-don", engine.PACK, []),
    ]:
        game, steps = engine.new_game(engine.preset(preset), 1).deal(deck), []
        names = list("ABCD")[: game.rules.players]
        while True:
            steps.append(replays.reveal_position(game, names))
            if game.to_act is None:
                break
            game = game.apply(calls.pop(0) if calls else game.legal_actions()[0])
        call = f"async hand => (await import('{script}/deal_check.js')).drawDealCheck(1, ...JSON.parse(hand))"
        page.evaluate(call, json.dumps([{"move": 0, "deck": " ".join(deck)}, steps]))
        assert outcomes(page) == ["unknown", "passed"], preset
