"""Random use of every screen, many times faster than a browser can take it."""

from random import Random
from urllib.parse import quote

import pytest

from tests.salt_road import open_salt_road
from tests.web.screens.test_scenes import with_scenes
from tests.web.tab import Tab

TEXTS = (
    "", " ", "0", "1", "2", "3", "7", "-1", "−2", "12", "99", "1000000", "2d6", "d0", "Orc",
    "Orc ×3", "<blink>x</blink>", "{{ 7*7 }} {0} {who}", '" onfocus="x', "\u202eabc", "李 & 😀",
    "a&b=c?d#e%", "x" * 500, "melee", "fire",
)  # fmt: skip
LEAVING = ("close", "cancel", "go?to=start", "delete-encounter", "lock")


def step(tab, rng, trail):
    controls = [c for c in tab.page.controls if "data-browser" not in c and c.get("type") != "file"]
    assert controls, f"a dead end at {tab.frame.fragment}"
    control = rng.choice(controls)
    if control.get("data-do", "").startswith(LEAVING):
        control = rng.choice(controls)
    if rng.random() < 0.03 and trail:
        tab.send(f"visit?at={quote(rng.choice(trail), safe='')}")
    elif control["tag"] == "button":
        tab.press(control, control.get("data-hold"))
    elif control["options"]:
        tab.enter(control, rng.choice(control["options"]))
    elif control.get("type") in ("checkbox", "radio"):
        tab.enter(control)
    elif control["form"]:
        tab.enter(control, rng.choice(TEXTS))
        if rng.random() < 0.3 and any(c["form"] for c in tab.page.controls):
            tab.submit()


@pytest.mark.slow
# These seeds cover each damage model, each layout, and work that pauses.
@pytest.mark.parametrize("seed", [0, 2, 5, 6, 7])
def test_random_use_meets_no_fault_and_loses_nothing(seed):
    rng, storage, trail = Random(seed), {}, []
    tab = Tab(storage, seed, panes=1 + seed % 3, sliced=seed >= 6)
    for turn in range(400):
        if turn % 100 == 0:
            tab.send("unlock")
            model = ("rip", "basic", "standard", "progressive")[seed % 4]
            tab.send(f"sample{'-campaign' * (turn == 300)}?model={model}")
            if turn == 200:
                open_salt_road(tab, model)
                with_scenes(tab, "<blink>x</blink>", '" onfocus="x')
                tab.send(
                    ("go?to=party", "open-scene?scene=wells", "play-scene?scene=wells")[seed % 3]
                )
            if (seed + turn // 100) % 2:
                tab.send("show?dialog=zones")
                tab.submit(text="bank, <blink>x</blink> (narrow 1), bog (rough), ridge (in cover)")
            for spell in rng.sample(tab.session.rules.spells, 4 * (seed % 2)):
                tab.send(f"teach?who=1&name={quote(spell.name)}")
        step(tab, rng, trail)
        trail = [*trail[-20:], tab.frame.fragment]
        assert "blink" not in tab.page.tags
        assert not any("onfocus" in control for control in tab.page.controls)
        if tab.session.background:
            tab.send("idle")
        if turn % 50 == 49:
            at = tab.frame.fragment * tab.session.in_campaign  # or it opens on the party
            before, tab = tab, Tab(storage, seed + turn, at, panes=tab.session.panes)
            if game := before.session.open_game:
                assert tab.session.table == game.encounter
                assert tab.session.game.pending == game.pending
                assert tab.frame.fragment == before.frame.fragment
