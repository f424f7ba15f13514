import re
import shutil
import subprocess
import sys
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256

import pytest

from rip_site import BuildError, cache, npm, output
from tests.site.building import ROOT, append, build, run_build


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_site_has_what_hosts_need(site):
    assert {".nojekyll", "404.html", "sw.js", "manifest.webmanifest"} <= contents(site).keys()


@pytest.mark.parametrize("name", ["index.html", "licences.html", "404.html", "live.html"])
def test_pages_load_only_their_own_files_by_relative_paths(site, name):
    page = (site / name).read_text("utf-8")
    loaded = re.findall(r'<(?:link|script)[^>]* (?:href|src)="([^"#]+)"', page)
    assert loaded
    assert set(loaded) <= contents(site).keys()
    assert not re.search(r"<[^>]* style=|<script>", page)
    for style in re.findall(r"<style>(.*?)</style>", page, re.DOTALL):
        assert f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'" in page


def test_the_licences_page_names_all_that_is_shipped(site):
    page = (site / "licences.html").read_text("utf-8")
    for name in ("PyScript", "Pyodide", "Python", "Idiomorph", "Jinja2", "cattrs", "segno"):
        assert f"<summary>{name}" in page
    for name in ("MQTT.js", "DOMPurify", "@noble/ciphers", "@noble/curves", "@noble/hashes"):
        assert f"<summary>{name}" in page
    for words in ("Kalle Marjola", "WikiRPS", "Mozilla Public License Version 2.0"):
        assert words in page


def test_an_edit_changes_the_app_but_not_the_runtime_and_leaves_no_stale_files(site, checkout):
    out = shutil.copytree(site, checkout / "site")
    (out / "CNAME").write_text("mine")
    append(checkout / "rip_core/__init__.py", "EDITED = True\n")
    before, after = contents(site), contents(build(out, checkout))

    changed = {name for name in before | after if before.get(name) != after.get(name)}
    outside_app = {name for name in changed if not name.startswith("app/")}
    assert outside_app == {"CNAME", "index.html", "licences.html", "sw.js", output.RECORD}
    assert after["CNAME"] == b"mine"
    assert len(list((out / "app").iterdir())) == 1


def test_builds_at_once_fill_one_cache_and_give_the_same_site(site, tmp_path):
    # They race for one package and the bundles. The rest would only add a minute.
    lent = [package.home for package in npm.PACKAGES if package != npm.IDIOMORPH]
    for folder in (*lent, *map(cache.folder, ("bytecode", "fonts", "archives"))):
        link = tmp_path / "cache" / folder.relative_to(cache.folder(""))
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(folder, target_is_directory=True)

    def run(name):
        return run_build(tmp_path / name, RIP_TABLE_CACHE=str(tmp_path / "cache"))

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, "ab"))
    assert [done.stderr for done in runs if done.returncode] == []
    assert "Fetching idiomorph" in runs[0].stdout + runs[1].stdout
    assert contents(tmp_path / "a").keys() == contents(tmp_path / "b").keys()
    assert contents(tmp_path / "a").keys() == contents(site).keys()


def test_it_refuses_a_folder_that_it_did_not_make(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = run_build(tmp_path)
    assert done.returncode == 1
    assert "did not make" in done.stderr
    assert contents(tmp_path) == {"index.html": b"mine"}
    assert "is a file" in run_build(tmp_path / "index.html").stderr


def test_a_damaged_record_removes_nothing_outside_the_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    output.write(tmp_path / "site", {"a": b""})
    append(tmp_path / "site" / output.RECORD, "\n../notes\n.\n")
    output.write(tmp_path / "site", {"b": b""})
    assert contents(tmp_path).keys() == {"notes", "site/b", f"site/{output.RECORD}"}


def test_a_missing_tool_is_named(tmp_path):
    done = run_build(tmp_path, PATH="")
    assert done.returncode == 1
    assert done.stderr.startswith("rip-table: `node` is not on PATH")


def test_missing_packages_are_named(tmp_path):
    command = [sys.executable, "-S", ROOT / "build.py", "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "pip install ." in done.stderr


def test_a_package_with_the_wrong_hash_is_refused_and_not_kept():
    package = replace(npm.IDIOMORPH, sha512=npm.PYODIDE.sha512)
    with pytest.raises(BuildError, match="does not match"):
        package.fetch()
    assert not package.home.exists()


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("rip_core/extra.py", "\n\ndef (", "rip_core/extra.py, line 3"),
        ("rip_core/extra.py", "import email.parser", "imports email.parser, which the site leaves"),
        ("rip_core/extra.py", "import zipfile", "imports zipfile, which the site leaves"),
        ("web/rip_web/ui/extra.html", "\n{% if %}", "extra.html, line 2"),
    ],
)
def test_a_fault_in_the_source_stops_the_build_and_is_named(checkout, path, text, message):
    (checkout / path).write_text(text)
    done = run_build(checkout / "site", checkout)
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not (checkout / "site").exists()
