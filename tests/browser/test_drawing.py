"""The page skips what has not changed and what is out of view, and the GM never sees that."""

import re

import pytest
from playwright.sync_api import expect

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter, sample
from rip_core.fight.commands import AddCreatures
from rip_core.saves import to_link
from tests.browser.gm import GM

# Taps a control, and names the items of the list that the very next frame leaves blank.
BLANK_AFTER = """(control, list) => new Promise((done) => {
    control.click();
    requestAnimationFrame(() => {
        const items = [...document.querySelector(list).children];
        const pane = items[0].closest(".scroll").getBoundingClientRect();
        const inView = items.filter((item) => {
            const { top, bottom } = item.getBoundingClientRect();
            return bottom > pane.top && top < pane.bottom;
        });
        const blank = inView.filter((item) => !item.firstElementChild?.checkVisibility());
        done({ inView: inView.length, blank: blank.map(({ id }) => id) });
    });
})"""
# Uses controls at random. After each, it compares the page with the whole HTML that Python has
# drawn, which the page stores for the next visit, and returns the first difference.
FIRST_STALE_PAGE = """async ([seed, taps]) => {
    const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const outline = (root) => [...root.querySelectorAll(":not(.inactive, .inactive *)")].map(
        (element) => [
            element.localName,
            [...element.classList],
            element.getAttributeNames().filter((name) => !/^(class|open)$/.test(name)).sort()
                .map((name) => `${name}=${element.getAttribute(name)}`),
            [...element.childNodes].map((child) => child.data?.trim() ?? "").join(""),
            element.matches("input:not([type=file]), select") && [element.value, element.checked],
        ].join(" "));
    const app = document.getElementById("app");
    const AVOIDED = "[inert] *, .inactive *, :disabled, [data-browser], [data-do*=live], " +
        "[data-do^=lock], [data-do^=export], [data-do^=back-up], [data-do^=delete]";
    const used = [];
    while (used.length < taps) {
        const within = pick(["#tabs", "#bar", "main", "main", ".dock", ".dock", "#app", "#app"]);
        const controls = app.querySelectorAll(
            `${within} :is(button, input[type=text], input[type=checkbox]):not(${AVOIDED})`);
        const control = pick(controls);
        if (!control) continue;
        used.push(control.dataset.do ?? control.name);
        if (control.type === "text") {
            control.value = pick(["", "3", "Orc"]);
            control.dispatchEvent(new Event("input", { bubbles: true }));
        } else control.click();
        ripPage.send({ do: "refresh" });
        do await frame();
        while (document.querySelector("#working, #app template, .held-back, .qr.pending"));
        await frame();
        dispatchEvent(new Event("pagehide"));
        const [, fragment, ...html] = localStorage["rip-table:screen"].split("\\n");
        if (fragment !== location.hash) continue; // a page of a kind that is not stored
        const whole = Object.assign(document.createElement("div"), { innerHTML: html.join("\\n") });
        const [shown, drawn] = [outline(app), outline(whole)];
        const at = [...drawn, null].findIndex((line, at) => line !== (shown[at] ?? null));
        if (at >= 0) return { shown: shown[at], drawn: drawn[at], after: used.slice(-5) };
    }
}"""
FAIL_TO_PATCH_ROWS = """(failures) => {
    const { escape } = CSS;
    CSS.escape = (id) => {
        if (id === "fighting" && failures-- > 0) throw new Error("A bad patch");
        return escape(id);
    };
}"""


def host_of_sixty():
    """The foes come last, so that the first target lies far down the order."""
    hero, foe = (sample().creatures[at].sheet for at in (0, 4))
    encounter = new_encounter("The host")
    for number in range(60):
        sheet = hero if number < 40 else foe._replace(extra=False)
        named = sheet._replace(name=f"{sheet.name} the {number}th")
        encounter, _ = apply(encounter, AddCreatures(named), Answers())
    return encounter


@pytest.fixture
def host(open_page, site_url):
    return GM(open_page(f"{site_url}#{to_link(host_of_sixty())}")).tap("Open encounter")


def test_a_long_list_has_no_gap_in_view_and_its_far_end_can_be_used(host):
    host.page.get_by_role("button", name="Next turn").evaluate(
        "next => { for (let turn = 0; turn < 20; turn++) next.click(); }"
    )
    for tab, items in (("Log", "[aria-label=Log]"), ("Party", ".heroes"), ("Fight", "#fighting")):
        first_frame = host.button(tab).evaluate(BLANK_AFTER, items)
        assert first_frame["inView"] > 3
        assert not first_frame["blank"]
        expect(host.page.locator(f"{items} > :last-child > :first-child")).to_be_visible()

    expect(host.page.locator(".row.foes").first).to_be_in_viewport(ratio=0.9)
    last = host.names()[-1]
    host.target(last).shows(last, within=host.page.get_by_role("dialog"))
    expect(host.row(last)).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("size", [(360, 740), (1280, 800)])
def test_after_any_tap_the_patched_page_is_the_whole_page_that_python_drew(host, size):
    host.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    assert host.page.evaluate(FIRST_STALE_PAGE, [size[0], 50]) is None


def test_a_patch_that_throws_leaves_nothing_stale(gm, problems):
    """The page is drawn afresh at once or, if that fails too, at the next message."""
    gm.sample().page.evaluate(FAIL_TO_PATCH_ROWS, 1)
    assert gm.tap("Next turn").acting() == "Isa"

    gm.page.evaluate(FAIL_TO_PATCH_ROWS, 2)
    gm.tap("Next turn").page.evaluate("ripPage.send({ do: 'refresh' })")
    assert gm.acting() == "Odo"
    assert gm.tap("Next turn").acting() == "Wren"
    assert problems == ["page: A bad patch"] * 3
    problems.clear()


def test_a_button_looks_pressed_from_the_finger_landing_until_it_leaves(gm):
    button = gm.sample().button("Next turn")
    gm.page.mouse.move(0, 0)  # hovering tints it too
    for leaving in ("pointerup", "pointercancel"):
        button.dispatch_event("pointerdown")
        expect(button).to_have_css("background-image", re.compile("gradient"))
        button.dispatch_event(leaving)
        expect(button).to_have_css("background-image", "none")
