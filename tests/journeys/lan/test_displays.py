"""The board, the big screen and real printed pages."""

import re
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.journeys.lan.events import PEOPLE, in_a_hall, pairs

pytestmark = pytest.mark.slow

#: Returns the texts on the visible slide that are clipped, or that reach outside the slide or their own row.
CUT_OFF = """() => {
  const frame = document.getElementById("slides").getBoundingClientRect();
  const slide = document.elementFromPoint(frame.width / 2, frame.top + frame.height / 2).closest(".slide");
  const isIn = (inner, outer) => ["top", "left"].every((edge) => inner[edge] >= outer[edge] - 1)
    && ["bottom", "right"].every((edge) => inner[edge] <= outer[edge] + 1);
  return [...slide.querySelectorAll("span, th, p"), ...document.querySelectorAll("header > *")].filter((each) => {
    const [box, row] = [each, each.closest("li, tr, .slide, header")].map((one) => one.getBoundingClientRect());
    return each.scrollWidth > each.clientWidth + 1 || !isIn(box, row) || !(each.closest("header") || isIn(box, frame));
  }).map((each) => each.textContent);
}"""
WIND_BACK = """
from datetime import timedelta
from django.utils import timezone
from tournaments.models import Call
Call.objects.filter(hall=%s).update(called_at=timezone.now() - timedelta(minutes=41))
"""


@pytest.fixture
def organiser(hall, person):
    return hall.sign_in(person("Olive"))


@pytest.fixture
def printed(organiser, tmp_path):
    """Return a function that prints one of an event's sheets to a PDF, and returns the PDF's path."""
    if not all(map(shutil.which, ("pdftoppm", "pdftotext", "zbarimg"))):
        pytest.skip("needs poppler-utils and zbar-tools")

    def print_sheet(path, name, size="A4"):
        organiser.page.goto(f"{path}/print/{name}/")
        organiser.page.pdf(path=tmp_path / f"{name}.pdf", format=size)
        return tmp_path / f"{name}.pdf"

    return print_sheet


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def codes_in(pdf):
    """Return the QR codes in a PDF, decoded from pictures of its pages at less than a printer's resolution."""
    run("pdftoppm", "-r", "150", "-gray", pdf, pdf.with_suffix(""))
    pictures = pdf.parent.glob(f"{pdf.stem}-*.pgm")
    return run("zbarimg", "--nodbus", "--quiet", "--raw", "-Sdisable", "-Sqrcode.enable", *pictures).split()


def test_every_printed_code_opens_the_right_page_on_a_phone(hall, printed, person, site):
    path = in_a_hall(hall, PEOPLE[:6], 3, format="swiss")
    links, slips = printed(path, "links"), printed(path, "slips", "Letter")
    assert all(site.url in run("pdftotext", pdf, "-") for pdf in (links, slips))
    matches = hall.api("GET", f"{path}/matches")["items"]
    slip_codes = codes_in(slips)
    assert sorted(slip_codes) == sorted(f"{site.url}/matches/{match['id']}/slip/" for match in matches)

    phone, opened = person("A player", phone=True).page, []
    phone.goto(slip_codes[0])
    expect(phone.locator("main")).to_contain_text(re.compile("your (own|private) link", re.IGNORECASE))
    for code in codes_in(links):
        phone.goto(code)
        opened.append(phone.locator("h1").inner_text())
    assert sorted(opened) == sorted(PEOPLE[:6])
    reports = [urlsplit(phone.goto(slip).url).path for slip in slip_codes]
    assert sum(each.startswith(urlsplit(code).path) for each in reports) == 1


def test_no_name_is_cut_on_paper_or_on_the_big_screen(hall, organiser, printed):
    path, page = in_a_hall(hall, pairs(14), 6, 40), organiser.page
    text = "".join(run("pdftotext", "-raw", printed(path, "bracket", "Letter"), "-").split())
    assert [name for name in PEOPLE[:28] if name.replace(" ", "") not in text] == []

    page.goto(f"{path}/screen/")
    expect(page.locator(".calls li")).to_have_count(6)
    page.keyboard.press(" ")
    for width, height in ((1920, 1080), (1280, 720), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        kinds = set()
        for _ in range(6):
            page.keyboard.press("ArrowRight")
            kinds.add(page.locator("#slides").get_attribute("data-showing"))
            assert page.evaluate(CUT_OFF) == []
        assert kinds == {"calls", "names", "bracket"}

    # Plain HTTP has no wake lock, so a video stands in for it.
    assert page.evaluate("[isSecureContext, 'wakeLock' in navigator]") == [False, False]
    expect(page.locator("video")).to_have_js_property("paused", False)
    expect(page.locator("video")).to_have_js_property("videoWidth", 16)


def test_the_board_sees_a_table_run_over_and_both_displays_say_when_the_site_is_away(hall, organiser):
    path, board = in_a_hall(hall, PEOPLE[:2], 1, 40), organiser.page
    screen = board.context.new_page()
    screen.goto(f"{path}/screen/")
    expect(screen.locator(".calls li")).to_have_count(1)
    board.goto(f"{path}/board/")
    expect(board.get_by_text("Holding things up")).to_have_count(0)
    # Time passes for the site and for the browser, and nothing else changes.
    assert hall.site.run("shell", "-v0", "-c", WIND_BACK % path.rpartition("/")[2]).returncode == 0
    board.evaluate("() => { const now = Date.now; Date.now = () => now() + 41 * 60_000 }")
    expect(board.get_by_text("Table 1 is over time")).to_be_visible()

    signs = [page.get_by_role("alert").filter(has_text="The site cannot be reached") for page in (board, screen)]
    hall.site.kill("serve")
    try:
        for sign in signs:
            expect(sign).to_be_in_viewport(ratio=1)
        slides = screen.locator("#slides").bounding_box()
        assert slides["y"] + slides["height"] <= signs[1].bounding_box()["y"] + 1
    finally:
        hall.site.revive("serve")
    for sign in signs:
        expect(sign).to_be_hidden()
