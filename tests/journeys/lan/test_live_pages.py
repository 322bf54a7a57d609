"""A live page says when it is out of date, and is updated without disturbing whoever is using it."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults

pytestmark = pytest.mark.slow

PATCH = """async ([markup, keep]) => {
  const { patch } = await import(document.querySelector("script[src$='site.js']").src.replace("site.js", "patch.js"));
  const next = Object.assign(document.createElement("div"), { id: "part", innerHTML: markup });
  if (!keep) return document.querySelector("main").replaceChildren(next);
  return patch(document.getElementById("part"), next);
}"""


def rows(names, seen, pins=None):
    items = (
        f'<li>{name} {seen}<form action="/{name}/"><input type="hidden" name="seen" value="{seen}">'
        f'<input name="pin" aria-label="Pin {name}" value="{(pins or {}).get(name, "")}"><button>Save {name}</button>'
        "</form></li>"
        for name in names
    )
    return f"<ul>{''.join(items)}</ul><details><summary>More</summary>{seen}</details>"


def test_an_update_keeps_what_is_typed_the_state_that_it_was_typed_in_and_the_focus(person):
    page = person("Ann").page
    page.goto("/rules/")
    page.evaluate(PATCH, [rows("BCD", "old"), False])
    page.get_by_text("More").click()
    page.get_by_label("Pin B").fill("7")
    page.get_by_label("Pin C").press_sequentially("13")
    page.keyboard.press("ArrowLeft")
    page.evaluate("document.activeElement.addEventListener('blur', () => { window.blurred = true })")

    def shown():
        return page.locator("#part li").evaluate_all(
            "rows => rows.map(row => [row.firstChild.data, ...new FormData(row.lastChild).values()].join())"
        )

    assert page.evaluate(PATCH, [rows("ABCD", "new"), True])
    page.keyboard.type("2")
    assert shown() == ["A new,new,", "B new,old,7", "C new,old,123", "D new,new,"]
    assert (page.evaluate("window.blurred"), page.locator("details[open]").text_content()) == (None, "Morenew")

    assert page.evaluate(PATCH, [f"<section>{rows('ABCD', 'new')}</section>", True])
    assert shown()[1:3] == ["B new,old,7", "C new,old,123"]
    expect(page.get_by_label("Pin C")).to_be_focused()

    # A row is not removed while someone types in it. Once the server has a typed value, the row updates again.
    assert not page.evaluate(PATCH, [rows("ABD", "newer"), True])
    page.get_by_role("button", name="Save D").focus()
    assert page.evaluate(PATCH, [rows("BD", "newer", {"B": 7}), True])
    assert shown() == ["B newer,newer,7", "D newer,newer,"]
    expect(page.get_by_role("button", name="Save D")).to_be_focused()


def test_pages_say_that_the_site_is_away_and_catch_up_when_it_is_back(hall, person):
    match = hall.match()
    ann, olive = person("Ann", phone=True), hall.sign_in(person("Olive"))
    ann.page.goto(hall.link_of(match.ann))
    olive.page.goto(f"/competitions/{match.event}/")
    signs = [each.page.get_by_role("alert").filter(has_text="The site cannot be reached") for each in (ann, olive)]

    hall.site.kill("serve")
    try:
        for sign in signs:
            expect(sign).to_be_in_viewport()
        assert accessibility_faults(ann.page) == []
    finally:
        hall.site.revive("serve")
    hall.api("PUT", f"/matches/{match.id}/result", games=[1, 0])
    expect(ann.page.locator("#next")).to_contain_text("Last result")
    for sign in signs:
        expect(sign).to_be_hidden()


def test_a_form_outlasts_the_end_of_a_sign_in_and_can_be_sent_after_signing_in_again(hall, person):
    match = hall.match()
    olive = person("Olive", phone=True).sign_in("operator", "a long phrase")
    page = olive.page
    page.goto(f"/matches/{match.id}/")
    page.get_by_role("radio", name="Bo King won").check()
    olive.page = page.context.new_page()
    olive.page.goto("/account/")
    olive.press("Sign out")

    sign = page.get_by_role("alert").filter(has_text="You are no longer signed in")
    expect(sign).to_be_in_viewport()
    olive.sign_in("operator", "a long phrase")
    expect(sign).to_be_hidden()
    page.get_by_role("button", name="Save the result").click()
    assert hall.site.finished(f"/competitions/{match.event}")
    assert hall.api("GET", f"/matches/{match.id}")["games"] == [0, 1]


def test_a_report_that_is_sent_with_no_connection_says_so_and_keeps_what_was_chosen(hall, person):
    ann = person("Ann", phone=True)
    ann.page.goto(hall.link_of(hall.match().ann))
    ann.press("Report the score")
    ann.page.get_by_role("radio", name="Bo King won").check()
    ann.page.wait_for_load_state()
    ann.page.context.set_offline(True)
    ann.press("Send the report")
    expect(ann.page.get_by_text("This was not sent. The site cannot be reached")).to_be_in_viewport()
    ann.page.context.set_offline(False)
    ann.press("Send the report")
    expect(ann.page.locator("#next")).to_contain_text("Bo King won")
    ann.press("Withdraw this report")
    expect(ann.page.get_by_role("link", name="Report the score")).to_be_visible()
