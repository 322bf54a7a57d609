"""Long names on a phone."""

import pytest

pytestmark = pytest.mark.slow

LINES_OF_FIRST_WORD = """link => {
  const word = new Range();
  word.setStart(link.firstChild, 0);
  word.setEnd(link.firstChild, link.firstChild.data.indexOf(" "));
  return word.getClientRects().length;
}"""


def test_a_table_keeps_a_long_word_whole_and_breaks_only_one_that_could_never_fit(site, person):
    site.api("POST", "/clubs", name="Long names", slug="long-names")
    plan = {"name": "League", "format": "round-robin", "preset": "all-fours"}
    route = f"/competitions/{site.api('POST', '/clubs/long-names/competitions', **plan)['id']}"
    for name in ("Northamptonshire Arms", f"{'W' * 30} Arms"):
        site.api("POST", f"{route}/entries", players=[site.api("POST", "/clubs/long-names/players", name=name)["id"]])
    site.api("POST", f"{route}/start")
    page = person("Ann", phone=True).page
    page.goto(f"{route}/?view=table")
    assert page.locator(".standings a", has_text="North").evaluate(LINES_OF_FIRST_WORD) == 1
    assert page.locator(".standings a", has_text="WWW").evaluate(LINES_OF_FIRST_WORD) > 1
