"""A seeded monkey, and an error that nobody foresaw. Set MONKEY_STEPS for a longer run."""

import os
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.driving import wait_for_work
from tests.web.test_monkey import TEXTS

STEPS = int(os.environ.get("MONKEY_STEPS", "150"))
# Gives a control that a finger could reach, scrolled into view.
PICK = """([first, second]) => {
    const layer = document.querySelector(".dialog") ?? document.getElementById("app");
    const all = [...layer.querySelectorAll("button, input, select, textarea, summary")].filter(
        (c) => c.checkVisibility() && !c.matches(":disabled, [data-browser], [type=file], #link"));
    if (!all.length) return null;
    const leaves = (c) => /^(close|cancel|go\\?to=start|delete-encounter|lock)/.test(c.dataset.do);
    let control = all[Math.floor(first * all.length)];
    if (leaves(control)) control = all[Math.floor(second * all.length)];
    control.scrollIntoView({ block: "center" });
    const { x, y, width, height } = control.getBoundingClientRect();
    const typed = control.matches("textarea, [type=text]");
    if (typed) control.select(), control.focus();
    if (control.options) {
        control.selectedIndex = Math.floor(second * control.options.length);
        for (const type of ["input", "change"])
            control.dispatchEvent(new Event(type, { bubbles: true }));
    }
    const [menu, hold] = [!!control.options, !!control.dataset.hold];
    return { x: x + width / 2, y: y + height / 2, typed, menu, hold };
}"""
KEPT = """() => Object.entries(localStorage).filter(([key]) => key.endsWith(":save")).sort()"""


@pytest.mark.parametrize("model", [None, "Progressive damage"])
def test_a_monkey_meets_no_error_and_no_dead_end_and_loses_nothing(gm, model):
    rng, page = Random(str(model)), gm.page
    gm.sample(model)
    for step in range(STEPS):
        luck = rng.random()
        if step % 125 == 124:
            kept, steps = (
                page.evaluate(KEPT),
                page.locator("[data-moment]").get_attribute("data-moment"),
            )
            gm.reload()
            assert kept
            assert page.evaluate(KEPT) == kept
            assert page.locator("[data-moment]").get_attribute("data-moment") == steps
        elif luck < 0.03:
            # Back may step over a closed dialog too, and must not leave the app here.
            page.evaluate("navigation.currentEntry.index > 2 && history.back()")
            page.wait_for_timeout(200)
        else:
            control = page.evaluate(PICK, [rng.random(), rng.random()])
            assert control, f"a dead end at {page.url}"
            if control["typed"]:
                page.keyboard.insert_text(rng.choice(TEXTS))
                page.keyboard.press("Enter" if luck < 0.4 else "Tab")
            elif not control["menu"]:
                count, delay = 1 + (luck > 0.9), 1_400 * control["hold"]
                page.mouse.click(control["x"], control["y"], click_count=count, delay=delay)
        wait_for_work(page)
        assert not page.evaluate("document.querySelector('blink, [onfocus]')")


def test_an_unexpected_error_keeps_the_last_good_state_and_offers_the_export(gm, problems):
    gm.sample().tap("Next turn")
    gm.page.evaluate("ripPage.send({ do: 'nonsense' })")
    expect(gm.alert).to_contain_text("Something went wrong")
    assert gm.acting() == "Isa"
    assert "Brann" in gm.download("Export").path().read_text()
    assert gm.tap("Hold").acting() == "Odo"
    assert "KeyError" in problems.pop()
