"""Installed in a clean environment, away from the checkout, the command gives a working site."""

import re
import subprocess
import sys
import zipfile

import pytest

from tests.browser.gm import GM
from tests.site.building import copy_checkout


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def as_wheel(checkout):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir=dist", ".", cwd=checkout)
    (wheel,) = checkout.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"rip_core", "rip_site", "rip_web"}
    assert "rip_core/py.typed" in names
    return wheel


def as_git_url(checkout):
    author = ("-c", "user.name=Test", "-c", "user.email=test@table.test")
    run("git", "init", cwd=checkout)
    run("git", "add", ".", cwd=checkout)
    run("git", *author, "commit", "--no-gpg-sign", "--message=Test", cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_build_and_serve(package, site, tmp_path, open_page):
    requirement = package(copy_checkout(tmp_path / "checkout"))
    home = tmp_path / "home"
    run(sys.executable, "-m", "venv", "--without-pip", home, cwd=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", home / "bin/python")
    run(*pip, "install", "--no-compile", requirement, cwd=home)
    (tmp_path / "checkout").rename(tmp_path / "gone")

    command = home / "bin/rip-table"
    run(command, "build", "--out", "site", cwd=home)
    # The page names its build, which is a hash of all that went into the app.
    for name in ("index.html", ".rip-table-files", "live/player.js", "live/player.css"):
        assert (home / "site" / name).read_bytes() == (site / name).read_bytes()
    with subprocess.Popen(
        [command, "serve", "--port", "0"], cwd=home, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
            page = open_page(url)
            gm = GM(page).tap(
                "Try a sample campaign",
                "The bridge over nothing…",
                "Play this scene",
                "Start the fight",
            )
            first = gm.acting()
            assert gm.tap("Next turn").acting() != first
            gm.tap("Menu", "End the fight", "Move on").shows("Last time: The party fought")
            assert page.request.get(url).body() == (home / "site/index.html").read_bytes()
        finally:
            server.terminate()
