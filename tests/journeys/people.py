"""People in browsers, who do only what a person can: read, type and click."""

import time
import uuid

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
#: A point in the corner of a card, which the neighbouring cards never cover.
CORNER = {"x": 14, "y": 24}


class Person:
    def __init__(self, chromium, site, name, phone=False, **options):
        self.name, self.phone, self.faults = name, phone, []
        options = {"reduced_motion": "reduce"} | (PHONE if phone else DESKTOP) | options
        self.page = page = chromium.new_context(base_url=site.url, **options).new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda message: "Security Policy" in message.text and self.faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(site.url) or self.faults.append(request.url))

    def sign_up(self, link="/account/sign-up/"):
        self.page.goto(link)
        self.fill("Your name", self.name)
        self.fill("Username", uuid.uuid4().hex[:12])
        self.fill("Password", "a long phrase")
        self.page.locator("main button").click()
        expect(self.page.get_by_label("your account")).to_be_visible()
        return self

    def sign_in(self, username, password):
        self.page.goto("/account/sign-in/")
        self.fill("Username", username)
        self.fill("Password", password)
        self.press("Sign in")
        return self

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def press(self, name):
        """Click the button with this name or, if there is none, the link."""
        button = self.page.get_by_role("button", name=name, exact=True)
        button.or_(self.page.locator("main").get_by_role("link", name=name, exact=True)).first.click()

    def tab(self, name):
        self.page.get_by_role("navigation", name="Club").get_by_role("link", name=name).click()

    def choose_game(self, preset):
        with self.page.expect_response(lambda response: "preset=" in response.url):
            self.page.get_by_label("Game", exact=True).select_option(preset)
        expect(self.page.locator(f"[name={preset}-target]")).to_be_attached()
        expect(self.page.locator(".htmx-settling, .htmx-request")).to_have_count(0)

    def host(self, preset, seats=None, **choices):
        """Start a casual game and return its address. `choices` may hold `layout`, `clock` and house rules, by name."""
        query = "".join(
            f"&{name if name in ('layout', 'clock') else f'{preset}-{name}'}={value}" for name, value in choices.items()
        )
        self.page.goto(f"/play/?preset={preset}&shown={preset}&name={self.name}{query}")
        for label, choice in (seats or {}).items():
            self.page.get_by_label(label).select_option(choice)
        self.press("Start the game")
        self.page.wait_for_url("/tables/*/")
        return self.page.url

    def join_as_guest(self, link):
        self.page.goto(link)
        self.press("Sit here")
        self.fill("Your name", self.name)
        self.press("Take the seat")

    def logged(self, kind):
        return self.page.locator(f"#log .said-{kind}").all_text_contents()

    def hand(self):
        return self.page.locator("#hand button").evaluate_all("cards => cards.map(card => card.dataset.held)")

    def sees(self, selector):
        return self.page.locator(selector).first.is_visible()

    def card(self, card):
        return self.page.locator(f'[data-held="{card}"]')

    def touch(self, card):
        (self.card(card).tap if self.phone else self.card(card).click)(position=CORNER)

    def play(self, card):
        expect(self.card(card)).to_contain_class("playable")
        for _ in ("lift", "play") if self.phone else ("play",):
            self.touch(card)

    def open_menu(self):
        self.page.get_by_role("button", name="Menu" if self.phone else "Table", exact=True).click()

    def take_turn(self):
        """Make a call, pick or play a card, or ask for the next hand. Return whether there was anything to do."""
        control = self.page.evaluate(
            """() => {
              const due = "[data-next], [data-action], [data-settle]:enabled, .playable, .pickable[aria-pressed=false]";
              const next = document.querySelector(due);
              // The deal may come by itself at any moment, so this cannot wait for the button to hold still.
              if (next?.dataset.next !== undefined) next.click();
              return next && { ...next.dataset, picking: next.matches(".pickable") };
            }"""
        )
        if control and "held" in control:
            (self.touch if control["picking"] else self.play)(control["held"])
        elif control and "next" not in control:
            button = self.page.locator(
                f'[data-action="{control["action"]}"]' if "action" in control else "[data-settle]"
            )
            (button.tap if self.phone else button.click)()
        return bool(control)


def play_until(done, *people):
    deadline = time.monotonic() + 180
    while not done():
        assert time.monotonic() < deadline, "the game did not end"
        if not any([person.take_turn() for person in people]):  # noqa: C419 - a generator would stop at the first player
            time.sleep(0.02)
