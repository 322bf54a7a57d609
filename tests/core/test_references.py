"""Every template, static file and URL name that the source names in full does exist."""

import re
from pathlib import Path

from django.urls import URLResolver, get_resolver

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [
    path
    for folder in ("allfours", "core", "games", "overview", "templates", "tournaments")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".py", ".html")
]


def find_all(pattern):
    """Return the set of everything that the pattern's one group matches in the source."""
    found = {name for path in SOURCES for name in re.findall(pattern, path.read_text())}
    assert found
    return found


def url_names(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix)
        elif pattern.name:
            yield prefix + pattern.name


def test_every_template_that_is_named_exists():
    named = find_all(r"""["']([\w/]+\.html)["'#]""")
    on_disk = {path.relative_to(ROOT / "templates").as_posix() for path in (ROOT / "templates").rglob("*.html")}
    assert named - on_disk == set()


def test_every_static_file_that_is_named_exists():
    named = find_all(r"""(?:\{% static |\bstatic\()["']([\w/.-]+)["']""")
    assert {name for name in named if not (ROOT / "static" / name).is_file()} == set()


def test_every_module_that_a_script_imports_exists():
    imported = [
        script.parent / name
        for script in (ROOT / "static").rglob("*.js")
        for name in re.findall(r'(?:from |import\(?) ?"(\.[^"]+)"', script.read_text())
    ]
    assert imported
    assert [path for path in imported if not path.is_file()] == []


def test_every_url_name_that_is_used_exists():
    used = find_all(r"""(?:\{% url |\{% tab |\breverse\(\s*|\bredirect\(\s*)["']([\w:-]+)["']""")
    assert used - set(url_names(get_resolver())) == set()
