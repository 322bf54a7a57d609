"""The built wheel runs without the checkout and without the development packages."""

import re
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest
from packaging.requirements import Requirement

from tests.support.browsing import make_a_move, submit, table_socket
from tests.support.databases import ROOT, command_environment
from tests.support.services import eventually

pytestmark = pytest.mark.slow


def install(wheel, folder):
    """Install the wheel in a new environment. Its dependencies are linked from this one, to avoid downloading them."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for pin in map(Requirement, (ROOT / "requirements.txt").read_text().splitlines()):
        if pin.marker is None or pin.marker.evaluate():
            distribution = metadata.distribution(pin.name)
            # An older pip installs a package that has no wheel with an egg-info folder, which its files do not list.
            eggs = Path(distribution.locate_file("")).glob(f"{pin.name.replace('-', '_')}-*.egg-info")
            tops = {*(file.parts[0] for file in distribution.files), *(egg.name for egg in eggs)}
            for top in tops - {"..", *(path.name for path in packages.iterdir())}:
                (packages / top).symlink_to(distribution.locate_file(top))
    # Without an index, pip fails if the wheel needs a package that is not pinned.
    pip = [sys.executable, "-m", "pip", "--python", folder, "install", "--quiet", "--no-index", "--no-compile", wheel]
    subprocess.run(pip, env=bare_environment(), check=True)
    return folder / "bin" / "allfours"


def bare_environment(**settings):
    left_out = ("PYTHONPATH", "DJANGO_SETTINGS_MODULE")
    return {name: value for name, value in command_environment(**settings).items() if name not in left_out}


def test_the_wheel_serves_the_demo(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assets = [path for folder in ("static", "templates") for path in (ROOT / folder).rglob("[!.]*") if path.is_file()]
    with ZipFile(wheel) as contents:
        assert {f"allfours/{path.relative_to(ROOT)}" for path in assets} <= set(contents.namelist())

    command, log = [install(wheel, tmp_path / "env"), "serve", "--demo", "--port", "0"], tmp_path / "log"
    env = bare_environment(HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path), ALLFOURS_PACE="0.02")
    with log.open("w") as output:
        server = subprocess.Popen(command, env=env, cwd=tmp_path, stdout=output, stderr=output)
    try:
        eventually(lambda: "Ctrl+C" in log.read_text() or server.poll() is not None, 240)
        assert server.poll() is None, log.read_text()
        username, password = re.search(r"username (\S+) +password (\S+)", log.read_text()).groups()
        with httpx.Client(base_url=re.search(r"is at (\S+)", log.read_text())[1], timeout=60) as http:
            assert submit(http, "/account/sign-in/", login=username, password=password).status_code == 302
            assert "Hang Jack Social Club" in http.get("/clubs/sample/").text
            table = submit(http, "/play/", preset="all-fours", layout="2", seat_1="club").headers["Location"]
            files = re.findall(r'"(/static/[^"]+\.\w+)"', http.get(table).text)
            assert {".css", ".js"} <= {Path(file).suffix for file in files}
            assert {http.get(file).status_code for file in files} == {200}
            with table_socket(http, table) as socket:
                make_a_move(socket)
    finally:
        server.terminate()
        assert server.wait(60) == 0
    assert "Traceback" not in log.read_text()
