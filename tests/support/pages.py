"""A page in Django's test client, whose forms are sent as a browser would send them, with every value they hold."""

import re
from html import unescape
from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.select, self.button = [], None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({"action": given.get("action"), "values": [], "buttons": []})
        elif self.forms:
            self.control(tag, given, self.forms[-1])

    def control(self, tag, given, form):
        if tag == "button":
            form["buttons"].append(button := given | {"text": ""})
            self.button = button
        elif tag == "select":
            self.select = None if "disabled" in given else given["name"]
        elif tag == "option" and self.select and "selected" in given:
            form["values"].append((self.select, given["value"]))
        elif tag == "input" and ("checked" in given or given.get("type") not in ("radio", "checkbox")):
            form["values"].append((given.get("name"), given.get("value") or ""))

    def handle_data(self, text):
        if self.button:
            self.button["text"] += text

    def handle_endtag(self, tag):
        if tag == "button":
            self.button = None


class Page:
    def __init__(self, cast, user, path, response=None):
        self.cast, self.user, self.path = cast, user, path
        self.response = response or cast.browser(user).get(path)
        self.html = self.response.text

    @property
    def text(self):
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", self.html)).split())

    def press(self, label, **changes):
        """Press the first button with this label, let the tasks run, and return the page that it leads to."""
        form, button = next(
            (form, button) for form in _Forms(self.html).forms for button in form["buttons"] if button["text"] == label
        )
        values = {}
        for name, value in [*form["values"], (button.get("name"), button.get("value"))]:
            if name:
                values.setdefault(name, []).append(value)
        path, browser = button.get("formaction") or form["action"] or self.path, self.cast.browser(self.user)
        response = browser.post(path, values | changes)
        self.cast.tasks.run()
        if response.status_code == 302:
            path, response = response.url, browser.get(response.url)
        return Page(self.cast, self.user, path, response)
