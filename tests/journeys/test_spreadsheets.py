"""Tests in a browser that a new club can import its spreadsheets."""

import uuid
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.journeys.events import begin_event

FILES = Path(__file__).resolve().parents[1] / "tournaments" / "spreadsheets" / "files"
UNITY = Path(__file__).resolve().parents[3] / "shared" / "data" / "unity-2024.csv"


def founder(person, name, **options):
    """Return Ann, signed in as the owner of a new club, and the club's path. No page is rendered in the browser."""
    ann = person("Ann Lee", **options)

    def post(path, **form):
        token = next(cookie["value"] for cookie in ann.page.context.cookies() if cookie["name"] == "csrftoken")
        response = ann.page.request.post(path, form=form | {"csrfmiddlewaretoken": token}, max_redirects=0)
        return response.headers["location"]

    ann.page.request.get("/account/sign-up/")
    post("/account/sign-up/", name=ann.name, username=uuid.uuid4().hex[:12], password1="a long phrase")
    return ann, post("/found-a-club/", name=name, time_zone="UTC", founder_plays="on")


def finish_import(organiser):
    organiser.press("Import")
    expect(organiser.page.get_by_role("heading", name="Imported")).to_be_visible()


@pytest.mark.slow
def test_from_spreadsheets_to_a_rating_history_and_a_confirmed_friendly(person):
    ann, club = founder(person, "Tuesday Club")
    page = ann.page
    page.goto(club)
    ann.press("Or import your spreadsheets")
    ann.fill("Or paste the rows", "Who\tGrade\nBo King\t1600\nZoe Muller\t1400\n")
    ann.press("Preview it")
    expect(page.locator(".read-back li").first).to_have_text("Bo King, starting rating 1600")
    finish_import(ann)

    ann.press("Import past results")
    page.get_by_label("A file").set_input_files(FILES / "typed-in-britain.xlsx")
    ann.press("Preview it")
    page.get_by_label("3–1, if it puts days first").check()
    page.get_by_label("The same as Zoe Muller").check()
    ann.press("Preview again")
    expect(page.locator(".additions li")).to_have_text(["4 results", "1 new player"])
    finish_import(ann)
    ann.press("See the ratings")
    expect(page.locator("tbody th a")).to_have_text(["Ann Lee", "Bo King", "Seán O'Brien", "Zoe Muller"])
    with page.expect_download() as download:
        page.get_by_label("CSV: the ratings").click()
    assert "Seán O'Brien" in Path(download.value.path()).read_text("utf-8-sig")

    ann.press("Bo King")
    expect(page.get_by_role("img", name="Rating in singles, from 1600")).to_be_visible()
    ann.press("Invite or edit")
    bo = person("Bo King", phone=True).sign_up(page.get_by_label("Invitation link").input_value())
    bo.press("Record a friendly")
    bo.page.get_by_label("Against").first.select_option("Ann Lee")
    for side, won in enumerate("21"):
        bo.page.get_by_label("Score", exact=True).nth(side).fill(won)
    bo.press("Record it")
    expect(bo.page.get_by_role("heading", name="Waiting for the other side")).to_be_visible()
    ann.tab("Home")
    page.get_by_role("link", name="Bo King v Ann Lee, 2–1").click()
    ann.press("Confirm it")
    expect(bo.page.locator(".working").first).to_contain_text("2 of 3")

    ann.tab("Spreadsheets")
    page.get_by_role("link", name="typed-in-britain.xlsx").click()
    ann.press("Undo this import")
    expect(page.get_by_role("heading", name="Undone")).to_be_visible()
    ann.tab("Ratings")
    expect(page.locator("tbody th a")).to_have_text(["Bo King", "Ann Lee"])


@pytest.mark.slow
def test_a_secretary_answers_leaves_a_row_out_and_keeps_up_on_a_phone(person):
    ann, club = founder(person, "Crib Club", phone=True)
    page, sheets = ann.page, f"{club}spreadsheets/?kind=results"
    rows = "Night,Us,Them,HT,FT\n14/1/25,Cy Diaz,Bo King,60-41,121-87\n31/2/25,Di Ross,Bo King,50-61,99-121\n"

    def paste(text):
        page.goto(sheets)
        ann.fill("Or paste the rows", text)
        ann.press("Preview it")

    paste(rows)
    page.get_by_role("radio", name="Leave it out").check()
    ann.press("Preview again")
    expect(page.locator(".read-back li")).to_have_text(["14 Jan 2025: Cy Diaz beat Bo King, 121–87, one game"])
    with page.expect_download() as download:
        ann.press("Download the row to mend")
    assert "31/2/25,Di Ross" in Path(download.value.path()).read_text("utf-8-sig")
    ann.press("Import the rest")
    expect(page.get_by_text("1 row with a fault was left out.")).to_be_visible()

    paste(rows.replace("31/2", "28/2").replace("121-87", "121-97"))
    expect(page.locator(".additions li")).to_have_text(["1 result", "1 changed result", "1 new player"])
    expect(page.locator(".changes")).to_contain_text("is now “14 Jan 2025: Cy Diaz beat Bo King, 121–97, one game”")
    finish_import(ann)


@pytest.mark.skipif(not UNITY.exists(), reason="needs the real results in ../shared")
@pytest.mark.slow
def test_a_real_caribbean_round_robin_is_imported_on_the_page(person):
    ann, club = founder(person, "Unity")
    page = ann.page
    page.goto(club)
    begin_event(ann, "Something else", "Unity 2024", scheme="Caribbean round robin")
    page.get_by_label("Format").select_option("own-fixtures")
    ann.press("Create and take entries")
    ann.press("Import fixtures")
    page.get_by_label("A file").set_input_files(UNITY)
    ann.press("Preview it")
    expect(page.locator(".additions li")).to_have_text(["27 fixtures", "27 results", "18 entries", "18 new teams"])
    finish_import(ann)
    ann.press("See the event")
    rows = page.locator(".standings tbody tr")
    expect(rows).to_have_count(18)
    top = rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.split('\\n')[0]))")[:8]
    assert [f"{row[1]} {row[6]}–{row[7]}" for row in top] == [
        "Socosa 51–23",
        "New Millennium 51–37",
        "Game of Thrones 50–42",
        "Why Worry 49–36",
        "Untouchables 48–46",
        "Raiders 47–45",
        "Carib 47–47",
        "Gamblers 47–48",
    ]
