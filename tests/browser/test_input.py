"""One tap or key does one thing, and fast play loses none."""

import pytest
from playwright.sync_api import expect

from tests.browser.gm import GM
from tests.browser.touching import Hand, middle

# On iOS every click counts as the first, and before 18.2 it is a plain MouseEvent.
IOS_CLICKS = """for (const [name, value] of [["pointerType", undefined], ["detail", 1]]) {
    const owner = name === "detail" ? UIEvent : PointerEvent;
    const { get } = Object.getOwnPropertyDescriptor(owner.prototype, name);
    Object.defineProperty(PointerEvent.prototype, name, {
        get() { return this.type === "click" && get.call(this) ? value : get.call(this); },
    });
}"""
CTRL, SHIFT = 2, 8


@pytest.fixture
def gm(open_page):
    return GM(open_page(has_touch=True)).sample()


@pytest.mark.parametrize("clicks", ["", IOS_CLICKS], ids=["Android", "iOS"])
def test_a_double_touch_does_one_thing_and_fast_play_loses_nothing(gm, clicks):
    gm.page.evaluate(f"() => {{ {clicks} }}")
    hand, order = Hand(gm.page), gm.names()
    next_turn, undo = middle(gm.button("Next turn")), middle(gm.button("Undo"))

    hand.touch(next_turn)
    hand.touch(next_turn | {"x": next_turn["x"] + 10}, 200)
    hand.touch(next_turn, 100)
    assert gm.acting() == order[1]
    hand.touch(next_turn, 300)
    assert gm.acting() == order[2]
    hand.touch(undo, 60)
    hand.touch(undo, 300)
    assert gm.acting() == order[0]

    die = middle(gm.target("Goblin 1").button("5"))
    hand.touch(die)
    parry = gm.screen()
    hand.touch(die, 150)
    assert gm.screen() == parry
    hand.touch(die, 300)
    assert gm.screen() != parry

    # A label passes its click on to its box, which is no second tap.
    gm.settle().tap("Add creature", "Full sheet")
    hand.touch(middle(gm.dialog.locator(".check label > span").first))
    box = gm.dialog.locator(".check input").first
    ticked = box.is_checked()
    hand.touch(middle(gm.dialog.locator(".check label > span").first), 300)
    assert box.is_checked() != ticked


def test_a_double_click_does_one_thing_and_fast_play_loses_nothing(gm):
    hand, order = Hand(gm.page), gm.names()
    next_turn = middle(gm.button("Next turn"))
    hand.click(next_turn)
    hand.click(next_turn, 150, count=2)
    assert gm.acting() == order[1]
    hand.click(next_turn, 300, count=3)
    hand.click(next_turn, 50)
    assert gm.acting() == order[3]

    hand.click(add := middle(gm.button("Add creature")))
    hand.click(add, 150, count=2)
    name = gm.dialog.get_by_role("textbox", name="Creatures")
    expect(name).to_be_focused()
    name.fill("W" * 40)
    hand.click(middle(name))
    hand.click(middle(name), 150, count=2)
    assert name.evaluate("field => field.selectionEnd - field.selectionStart") == 40


def test_enter_presses_a_button_that_was_tabbed_to_but_not_one_that_was_clicked(gm):
    keys = gm.page.keyboard
    gm.target("Goblin 1").tap(5)
    expect(gm.button("5")).to_be_focused()
    keys.press("Enter")
    assert not gm.button("Roll it all").count()

    gm.settle().tap("Undo")
    gm.tap("Next turn", "Next turn", "Undo")
    before = gm.acting()
    keys.press("Shift+Tab")
    keys.press("Tab")
    keys.down("Enter")
    keys.down("Enter")  # held down, so it repeats
    assert (before, gm.acting()) == ("Isa", "Brann")


def test_shortcuts_work_on_any_layout(gm):
    send = gm.page.context.new_cdp_session(gm.page).send

    def press(key, code, modifiers=0):
        event = {"type": "rawKeyDown", "key": key, "code": code, "modifiers": modifiers}
        send("Input.dispatchKeyEvent", event)

    gm.tap("Next turn")
    for layout, key, code, modifiers, acting in (
        ("Russian", "я", "KeyZ", CTRL, "Brann"),
        ("Russian", "Я", "KeyZ", CTRL | SHIFT, "Isa"),
        ("QWERTZ", "z", "KeyY", CTRL, "Brann"),
        ("QWERTZ", "y", "KeyZ", CTRL, "Isa"),
        ("Dvorak", ";", "KeyZ", CTRL, "Isa"),
        ("BÉPO", "à", "KeyZ", CTRL, "Isa"),
        ("Dvorak", "z", "Slash", CTRL, "Brann"),
    ):
        press(key, code, modifiers)
        assert gm.acting() == acting, (layout, key)

    attack = gm.target("Goblin 1").screen()
    parry = gm.tap(5).screen()
    gm.tap("Take back the last die")
    press("%", "Digit5", SHIFT)
    assert gm.screen() == attack
    press("(", "Digit5")  # AZERTY
    assert gm.screen() == parry
