"""Checks that the docs' examples run, and that everything which the docs point to exists."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
SOURCE_FOLDERS = "allfours benchmarks core deploy docs engine games overview scripts static templates tests tournaments"
CODE_BLOCK = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)
EXAMPLES = {
    f"{page.relative_to(ROOT)} {number}": code
    for page in PAGES
    for number, (language, code) in enumerate(CODE_BLOCK.findall(page.read_text("utf-8")), 1)
    if language == "python"
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def relative_links(page):
    """Return the file and the anchor of each link and image on a page that points into the repository."""
    links = [urlsplit(link) for link in re.findall(r"]\(([^)\s]+)", prose(page))]
    return [
        ((page.parent / unquote(link.path)).resolve() if link.path else page, link.fragment)
        for link in links
        if not link.scheme
    ]


def anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    return [
        f"{target.name}#{anchor}".rstrip("#")
        for target, anchor in relative_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def missing_paths(page):
    """Return the source paths that a page names and that do not exist.

    A path that starts with a source folder must be whole. Any other source file in backticks may be the end of a path.
    """
    text, folders = page.read_text("utf-8"), SOURCE_FOLDERS.split()
    whole = set(re.findall(rf"(?<![\w/.:-])(?:{'|'.join(folders)})/[\w./*-]*[\w*]", text))
    partial = set(re.findall(r"`(\w[\w/]*\.(?:py|js|css|html))`", text)) - whole
    missing = {path for path in whole if not any(ROOT.glob(path))}
    for path in partial:
        if not (ROOT / path).exists() and not any(any((ROOT / folder).rglob(path)) for folder in folders):
            missing.add(path)
    return sorted(missing)


@pytest.mark.parametrize("code", EXAMPLES.values(), ids=EXAMPLES)
def test_each_python_example_runs(code, capsys):
    exec(code, {})
    assert "assert " in code or "win the game" in capsys.readouterr().out


@each_page
def test_each_link_anchor_and_image_resolves(page):
    assert broken_links(page) == []


@each_page
def test_each_source_path_exists(page):
    assert missing_paths(page) == []


def test_the_checks_notice_what_is_broken(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A player's `page`\n[good](#a-players-page) [bad](#nowhere) ![gone](gone.png) [away](https://example.com/x)\n"
        "`engine/game.py`, `phases/tricks.py`, `engine/gone.py` and `phases/gone.py`.\n"
    )
    assert broken_links(page) == ["page.md#nowhere", "gone.png"]
    assert missing_paths(page) == ["engine/gone.py", "phases/gone.py"]


def test_the_front_page_links_to_every_page():
    front_page = DOCS / "README.md"
    assert set(PAGES) - {target for target, _ in relative_links(front_page)} == {front_page}


def test_each_image_is_shown_with_alt_text_and_is_made_by_the_screenshot_script():
    images = set((DOCS / "images").iterdir())
    described = {
        DOCS / path for page in DOCS.glob("*.md") for path in re.findall(r"!\[[^]]{10,}]\(([^)]+)\)", prose(page))
    }
    assert images == described
    script = (ROOT / "scripts" / "take_screenshots.py").read_text("utf-8")
    assert {image.stem for image in images} == set(re.findall(r'studio\.save\w*\([^"]*"(\w+)"', script))
