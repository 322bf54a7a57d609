import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [code for page in PAGES for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_python_example_runs(code, capsys):
    exec(code, {})
    assert "assert " in code or "win the game" in capsys.readouterr().out


def test_each_link_leads_to_a_file():
    links = [
        page.parent / link for page in PAGES for link in re.findall(r"]\((?!https:)([\w./-]+)", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= set(links)
