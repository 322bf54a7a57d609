"""Tests playing at the table by touch, mouse and keyboard, and over a bad connection."""

import gzip
import json

import pytest
from playwright.sync_api import expect

import engine
from tests.engine.positions import deck
from tests.journeys.people import CORNER, Person, play_until
from tests.support.card_leaks import cards_in, hidden_from
from tests.support.stacked_decks import submit, two_at_a_table


@pytest.fixture(scope="module")
def player(chromium, site):
    ann = Person(chromium, site, "Ann Lee", phone=True).sign_up()
    yield ann
    ann.page.context.close()
    assert ann.faults == []


#: `test_counter_games.py` plays the games that deal thirteen cards or have a draw.
OTHER_PRESETS = [name for name, game in engine.PRESETS.items() if game.rules.hand_size < 13 and not game.rules.robber]


@pytest.mark.parametrize("preset", OTHER_PRESETS)
def test_a_hand_of_each_preset_on_a_phone(player, preset):
    player.page.goto(submit(player, "/lobby/", "/play/now/", preset=preset))
    log = player.page.locator("#log")
    play_until(lambda: log.locator(".said-trick-won ~ :is(.said-hand-ended, .said-game-won)").count(), player)
    assert log.get_by_text("Ann Lee plays the").count() >= 6
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360
    if engine.preset(preset).players == 4:
        next_to_play = player.page.locator(".seat.right" if "trinidad" in preset else ".seat.left")
        assert "Kit (bot)" in next_to_play.text_content()


def test_a_card_that_cannot_be_played_says_why(player):
    player.host("nine-card-don", target=999)
    play_until(lambda: player.sees(".barred"), player)
    held = player.hand()
    player.page.locator(".barred").first.tap(position=CORNER, force=True)
    expect(player.page.locator("#prompt")).to_contain_text("You must follow")
    assert player.hand() == held


def test_a_visitor_is_playing_in_one_click_on_a_light_page(person):
    vi, loaded = person("Vi", phone=True), []
    vi.page.goto("/")
    vi.page.on("response", lambda response: response.ok and loaded.append(response))
    vi.press("Play now")
    expect(vi.page.locator("#hand button")).to_have_count(6)
    assert len(loaded) > 20
    assert sum(len(gzip.compress(vi.page.request.get(response.url).body())) for response in loaded) < 200_000


def test_a_game_by_keyboard_alone(person):
    kay = person("Kay")
    page, spoken = kay.page, set()
    page.goto("/play/?preset=seven-up&seven-up-target=4")

    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reached {name}")

    def press_keys():
        """Press Enter on whatever the table has focused, or an arrow key to move off a card that is already picked."""
        spoken.update(page.locator("#spoken p").all_text_contents())
        if page.locator(".pickable[aria-pressed=true]:focus").count():
            page.keyboard.press("ArrowRight")
        elif page.locator(":is(.playable, .pickable, #calls button, [data-next]):focus").count():
            page.keyboard.press("Enter")
        return kay.sees("#when-closed")

    tab_to("Start the game")
    expect(page.locator("#hand button")).to_have_count(6)
    expect(page.locator("#prompt")).to_have_class("prompt yours")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("s")
    expect(page.locator("#spoken p").last).to_contain_text("playing to 4")
    play_until(press_keys)

    assert any(line.startswith("Your turn: ") for line in spoken)
    assert not cards_in(" ".join(spoken)), "cards are read out by name"
    expect(page.get_by_role("button", name="Rematch")).to_be_focused()
    tab_to("Replay")
    expect(page.locator("#open-hands .card")).to_have_count(12)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text(" stands" if "stands" in kay.logged("called")[0] else " begs")


class SocketProxy:
    """This sits between a page and its real socket, and can drop messages in either direction."""

    def __init__(self, page):
        self.losing, self.down, self.moves = None, False, []
        page.route_web_socket("**/ws/tables/*", self.connect)

    def connect(self, page_end):
        if self.down:
            return page_end.close()
        self.page_end, self.server_end = page_end, page_end.connect_to_server()
        server_end = self.server_end

        def from_page(message):
            if json.loads(message)["type"] == "move":
                self.moves.append(json.loads(message))
            return self.losing == "moves" or server_end.send(message)

        page_end.on_message(from_page)
        return server_end.on_message(lambda message: self.losing == "answers" or page_end.send(message))

    def cut(self):
        self.losing, self.down = None, True
        self.page_end.close()
        self.server_end.close()


def test_a_connection_cut_mid_trick_loses_no_card_and_plays_none_twice(site, person):
    ann, bo = person("Ann"), person("Bo")
    proxy = SocketProxy(ann.page)
    two_at_a_table(site, ann, bo, "yorkshire", deck(["2S 3S 4S 5S 6S 7S", "9S TS JS QS KS AS"]))

    for tricks, (led, card, losing, times_sent) in enumerate([("AS", "2S", "moves", 2), ("KS", "3S", "answers", 1)]):
        bo.play(led)
        expect(ann.page.locator(".playable").first).to_be_visible()
        held = ann.hand()
        proxy.losing, proxy.moves = losing, []
        ann.play(card)
        # The card leaves the hand before any answer comes.
        assert ann.sees(f'[data-played="{card}"]')
        assert card not in ann.hand()
        expect(bo.page.locator("#log .said-trick-won")).to_have_count(tricks + (losing == "answers"))
        proxy.cut()
        expect(ann.page.locator("#connection")).to_have_text("Reconnecting…")
        expect(bo.page.locator(".seat.top")).to_contain_text("Offline")
        proxy.down = False

        for viewer in (ann, bo):
            expect(viewer.page.locator("#log .said-trick-won")).to_have_count(tricks + 1)
        expect(bo.page.locator(".seat.top")).not_to_contain_text("Offline")
        assert ann.logged("played") == bo.logged("played")
        assert ann.hand() == [other for other in held if other != card]
        assert [move["action"] for move in proxy.moves] == [f"play {card}"] * times_sent


def test_nobody_is_sent_a_card_that_they_may_not_know(person):
    people = {0: person("Ann", phone=True), 1: person("Bo"), 2: person("Cy"), None: person("Vi")}
    frames, pages = {seat: [] for seat in people}, []

    def keep_page(request):
        # Static files are the same for everyone, and are written before any deal.
        if request.response().ok and "/static/" not in request.url:
            pages.append(request.response().text())

    for seat, viewer in people.items():
        viewer.page.on(
            "websocket", lambda socket, got=frames[seat]: socket.on("framereceived", lambda text: got.append(text))
        )
        viewer.page.on("requestfinished", keep_page)

    link = people[0].host("don", {"on your left": "open", "on your right": "open"}, layout=3, target=5)
    for seat in (1, 2):
        people[seat].join_as_guest(link)
    people[None].page.goto(link)
    play_until(lambda: len(people[None].logged("trick-won")) > 2, *people.values())
    for viewer in people.values():
        viewer.page.reload()
    play_until(lambda: all(viewer.sees("#when-closed") for viewer in people.values()), *people.values())
    assert len(pages) >= 12
    assert not cards_in(" ".join(pages))

    record = people[None].page.request.get(f"{link}games/1.json").json()
    game, hands, before = engine.replay(record | {"hands": []}), [None], [None]
    for hand in record["hands"]:
        last = game.hand
        for action in (None, *hand["actions"]):
            game = game.apply(action) if action else game.deal(hand["deck"].split())
            hands.append(game.hand)
            before.append(last)
    for seat, received in frames.items():
        assert len(received) >= len(hands) - 10
        for frame in map(json.loads, received):
            named, hand = cards_in(json.dumps(frame, ensure_ascii=False)), hands[frame.get("move", 0)]
            if frame["type"] == "history" and (last := before[frame["move"]]):
                named &= hidden_from(None, last)
            assert not (named & hidden_from(seat, hand) if hand else named), (seat, frame)
            if frame["type"] == "table" and hand and seat is not None:
                assert frame["you"]["cards"] == list(hand.held[seat])


def test_every_bid_is_explained_and_fits_the_narrowest_phone(site, person):
    ann, bo = person("Ann"), person("Bo", phone=True, viewport={"width": 320, "height": 568})
    two_at_a_table(site, ann, bo, "pitch", engine.PACK)
    expect(bo.page.get_by_role("button", name="Bid 4")).to_contain_text("win 4 or lose 4")
    expect(bo.page.locator("#call-help")).to_contain_text("High, Low, Jack and Game")
    for control in bo.page.locator("#calls button, #hand .card").all():
        expect(control).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (740, 360)])
def test_a_small_screen_shows_the_hand_and_no_name_covers_a_card(person, width, height):
    ann = person("Christopher-Ramkissoon-X", phone=True, viewport={"width": width, "height": height})
    link = ann.host("yorkshire", target=99)
    play_until(lambda: ann.sees(".playable") and ann.page.locator("#trick .card").count() > 1, ann)
    boxes = {
        name: ann.page.locator(name).evaluate_all("all => all.map(box => box.getBoundingClientRect().toJSON())")
        for name in ("#hand .card", "#scores", "#trick .card", ".seat .name, .marks > *, .named")
    }
    for box in (box for found in boxes.values() for box in found):
        assert (min(box["left"], box["top"]) >= 0, box["right"] <= width, box["bottom"] <= height) == (True,) * 3
    for card in boxes["#trick .card"]:
        for label in boxes[".seat .name, .marks > *, .named"]:
            across = min(card["right"], label["right"]) - max(card["left"], label["left"])
            assert min(across, min(card["bottom"], label["bottom"]) - max(card["top"], label["top"])) < 6

    ann.open_menu()
    ann.page.go_back()
    expect(ann.page.locator("#panel")).to_be_hidden()
    assert ann.page.url == link
