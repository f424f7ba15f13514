"""The main flow in Firefox and WebKit: start, attack, reload, link, all on one visit's files."""

import json

import pytest

from rip_core.saves import from_link
from tests.browser.driving import Host
from tests.browser.engines import firefox, webkit

marked = "performance.getEntriesByName('{}').length".format
# A die's button is named by its picture. In mid-roll only the dock is meant.
TAP = """name => [...(document.getElementById("roll") ?? document)
        .querySelectorAll("button:not([inert] *, .inactive *)")]
    .find(button => (button.getAttribute("aria-label")
        || button.textContent.trim()
        || button.querySelector("[aria-label]")?.getAttribute("aria-label"))?.startsWith(name))
    ?.dispatchEvent(new MouseEvent("click", { bubbles: true }))"""


@pytest.mark.parametrize(("engine", "again"), [(firefox, "rip:restored"), (webkit, "rip:cold")])
def test_start_attack_reload_with_the_server_stopped_and_link(site, engine, again):
    host = Host(site)
    with engine() as tab:

        def tap(*names):
            for name in names:
                tab.wait_for(f"({TAP})({json.dumps(name)})")

        def shows(text):
            tab.wait_for(f"document.body.textContent.includes({json.dumps(text)})")

        def visit(url, mark):
            tab.goto("about:blank")
            tab.goto(url)
            tab.wait_for(marked(mark))

        with host.in_background():
            visit(host.url, "rip:cold")
            tap("Try a sample fight", "Goblin archer", "5")
            tab.wait_for("navigator.serviceWorker.controller?.state === 'activated'")
            # A driven WebKit is a private window, which cannot store a snapshot.
            if again == "rip:restored":
                tab.wait_for(marked("rip:snapshot"))
        visit(f"{host.url}?again", again)
        tap("2", "Torso", "3")
        shows("Brann hits Goblin archer: Crippled torso")
        tap("Goblin shaman", "Roll it all")
        shows("Odo’s turn")
        tap("Share")
        tab.wait_for("!!document.getElementById('link')")
        link = tab.evaluate("document.getElementById('link').value")
        tab.evaluate("localStorage.clear()")
        visit(link, again)
        tap("Open encounter")
        shows("Odo’s turn")
        shows("Out of the fight")
    (wound,) = from_link(link).creature("Goblin archer").body.wounds
    assert wound.name == "Crippled torso"
