"""A trimmed library fails late, on some rare path. So the shipped one gets the core's tests."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from rip_site import npm, trim
from tests.site.building import ROOT, append, build, unpack_archives


@pytest.fixture
def in_runtime(tmp_path):
    def run(site, task, *arguments, project=ROOT):
        (tmp_path / "empty").touch()
        # The shipped Pyodide, under the names by which Node looks for it.
        pyodide = shutil.copytree(npm.PYODIDE.fetch(), tmp_path / "pyodide")
        for file in site.glob("runtime/*/pyodide*"):
            shutil.copy(file, pyodide / file.name.replace(".js", ".mjs"))
        job = {
            "pyodide": pyodide,
            "empty": tmp_path / "empty",
            **unpack_archives(site, tmp_path),
            "project": project,
            "tools": Path(pytest.__file__).parents[1],
            "task": task,
            "arguments": arguments,
        }
        script = Path(__file__).with_name("in_runtime.mjs")
        done = subprocess.run(
            [npm.tool("node"), script, json.dumps(job, default=str)],
            capture_output=True,
            text=True,
            check=False,
        )
        return done.returncode, done.stdout + done.stderr

    return run


def test_every_shipped_module_imports(site, in_runtime):
    status, output = in_runtime(site, "import_everything")
    assert status == 0, output
    assert int(re.search(r"Imported (\d+)", output)[1]) > 150


def test_the_cores_tests_pass_in_the_shipped_runtime(site, in_runtime):
    # The long random tests take most of the time, and the other tests reach the same imports.
    long = (
        "merging_is_the_same", "damaged_input_is_refused", "damaged_file_is_refused", "random_play",
        "after_any_play", "test_forecast_keys", "any_exchanges", "test_any_line",
        "test_cached_rules",
        "reaches_every_outcome", "every_reachable_state", "threats_are_those", "test_round_trip",
        "test_balancing", "test_mobs", "follows_any_edits", "remembers_changes_no_fight",
    )  # fmt: skip
    chosen = " and ".join(f"not {name}" for name in long)
    status, output = in_runtime(site, "run_tests", trim.STUB, "/project/tests/core", "-k", chosen)
    assert status == 0, output
    assert " passed" in output


def test_a_late_import_is_shipped_and_a_hidden_one_is_caught(checkout, in_runtime):
    append(
        checkout / "rip_core/__init__.py",
        '\ndef late():\n    import colorsys\n\ndef hidden():\n    __import__("netrc")\n',
    )
    (checkout / "test_it.py").write_text(
        "from rip_core import hidden, late\ndef test_late(): late()\ndef test_hidden(): hidden()\n"
    )
    site = build(checkout / "site", checkout)
    _, output = in_runtime(site, "run_tests", trim.STUB, "/project/test_it.py", project=checkout)
    assert "The site does not ship netrc" in output
    assert "1 failed, 1 passed" in output
