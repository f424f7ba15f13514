"""The page skips what has not changed and what is out of view, and the GM never sees that."""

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
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
WORDS = """() => [...document.querySelectorAll("#app *")].map((element) =>
    [element.localName, element.dataset.do, element.ariaCurrent, element.disabled,
        element.children.length || element.textContent].join())"""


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

    expect(host.page.locator(".row.enemy").first).to_be_in_viewport(ratio=0.9)
    last = host.names()[-1]
    host.target(last).shows(last, within=host.page.get_by_role("dialog"))
    expect(host.row(last)).to_be_in_viewport(ratio=0.9)


def test_after_many_taps_the_page_is_what_a_fresh_one_would_be(host):
    host.page.evaluate(TWO_FRAMES)
    last = host.names()[-1]
    host.tap("Next turn").cripple(last).settle().tap("Log", "Fight", "Hold", "Undo", "Next turn")
    host.tap("Menu", "Close").target(host.names()[-2]).tap("Cancel", "Undo")
    host.page.evaluate(TWO_FRAMES)
    patched = host.page.evaluate(WORDS)
    host.reload().page.evaluate(TWO_FRAMES)
    assert host.page.evaluate(WORDS) == patched
