"""A repeat visit shows the last screen before Python is up."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import wait_ready

# Holds Python back until the test calls `wake`.
DOZE = """{
    const { instantiate } = WebAssembly;
    const woken = new Promise((wake) => (window.wake = wake));
    WebAssembly.instantiate = async (...given) => (await woken, instantiate(...given));
}"""


@pytest.fixture
def asleep(gm):
    """Reloads with Python held back, and gives a function that lets it start."""

    def wake():
        gm.page.evaluate("wake()")
        wait_ready(gm.page)

    def reload():
        gm.page.add_init_script(DOZE)
        gm.page.reload(wait_until="domcontentloaded")
        return wake

    return reload


def test_the_last_screen_shows_at_once_and_does_not_jump(gm, asleep):
    gm.sample().target("Goblin 1").tap(5)
    seen, wake = gm.screen(), asleep()
    assert gm.screen() == seen
    expect(gm.page.locator("#boot")).to_contain_text("Waking")
    gm.button("Roll it all").hover()
    box = gm.button("Roll it all").bounding_box()
    wake()
    assert (gm.screen(), gm.button("Roll it all").bounding_box()) == (seen, box)


def test_a_last_screen_that_is_still_right_is_not_patched(gm, asleep):
    gm.sample()
    wake = asleep()
    gm.page.evaluate("document.querySelector('.row').dataset.untouched = ''")
    wake()
    expect(gm.page.locator("[data-untouched]")).to_have_count(1)
    assert gm.tap("Next turn").acting() == "Isa"


def test_the_last_screen_keeps_the_chosen_theme(gm, asleep):
    ground = "getComputedStyle(document.body).backgroundColor"
    light = gm.sample().page.evaluate(ground)
    dark = gm.tap("Menu", "Dark", "Close").page.evaluate(ground)
    assert dark != light
    wake = asleep()
    assert (gm.acting(), gm.page.evaluate(ground)) == ("Brann", dark)
    wake()
    assert gm.page.evaluate(ground) == dark


def test_taps_while_waking_count_once(gm, asleep):
    gm.sample()
    wake = asleep()
    gm.tap("Next turn", "Next turn")
    assert gm.acting() == "Brann"
    wake()
    assert gm.acting() == "Isa"


def test_typing_while_waking_is_kept(gm, asleep):
    gm.sample().tap("Add creature")
    wake = asleep()
    gm.fill(Creatures="Early bird")
    wake()
    assert gm.tap("Add 1 creature").names()[-1] == "Early bird"


def test_the_players_view_wakes_as_the_players_view(gm, asleep):
    gm.sample().open("Goblin shaman").tap("Set state", "Hidden from players", "Close", "Fight")
    gm.tap("Share", "Player view")
    wake = asleep()
    assert gm.names()[-1] == "Goblin archer"
    wake()
    assert gm.names()[-1] == "Goblin archer"
