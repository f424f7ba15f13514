"""Firefox and WebKit as the system packages them. Playwright drives only its own builds."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import websocket
from selenium import webdriver

from tests.browser.driving import PATIENCE_MS

# The page's words, and its marks and files with their times: where a start has stopped.
HOW_FAR = """[document.body.innerText, ...performance.getEntries().map(
    ({ name, startTime }) => `${Math.round(startTime)} ${name.split("/").pop().slice(0, 40)}`,
)].join("; ")"""


@dataclass
class Tab:
    goto: Callable
    evaluate: Callable
    """Gives the value of a JavaScript expression, as far as JSON can carry it."""

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (value := self.evaluate(expression)):
            assert time.monotonic() < deadline, self.evaluate(HOW_FAR)
            time.sleep(0.1)
        return value


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox():
    """Speaks WebDriver BiDi to Firefox itself, since Debian has no geckodriver."""
    program = _program("firefox-esr", "firefox")
    with ExitStack() as stack:
        profile = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        command = (program, "--headless", "--profile", profile, "--remote-debugging-port=0")
        log = stack.enter_context(_running(*command, stderr=subprocess.PIPE)).stderr
        address = next(found[0] for line in log if (found := re.search(r"ws://\S+", line)))
        socket = websocket.create_connection(
            f"{address}/session", suppress_origin=True, timeout=PATIENCE_MS / 1000
        )
        stack.enter_context(closing(socket))

        def call(method, **params):
            socket.send(json.dumps({"id": 1, "method": method, "params": params}))
            answer = json.loads(socket.recv())
            assert answer["type"] == "success", answer
            return answer["result"]

        def evaluate(expression):
            answer = call(
                "script.evaluate",
                expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
                target={"context": tab},
                awaitPromise=True,
            )
            assert answer["type"] == "success", answer["exceptionDetails"]["text"]
            return json.loads(answer["result"]["value"])

        call("session.new", capabilities={})
        tab = call("browsingContext.create", type="tab")["context"]
        yield Tab(
            lambda url: call("browsingContext.navigate", context=tab, url=url, wait="complete"),
            evaluate,
        )


@contextmanager
def webkit():
    program = _program("WebKitWebDriver")
    with _running(_program("Xvfb"), "-displayfd", "1", stdout=subprocess.PIPE) as screen:
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        # With no graphics card, compositing the start's animation would take both cores.
        env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
        options.add_argument("--automation")
        with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program, env=env)) as driver:
            yield Tab(driver.get, lambda script: driver.execute_script(f"return ({script})"))
