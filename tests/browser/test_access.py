"""Every screen can be read and reached: by a screen reader, at large sizes, and by one thumb."""

import pytest
from playwright.sync_api import expect

from rip_web import screens
from rip_web.app.registry import DIALOGS, SCREENS
from tests.browser import tour
from tests.browser.driving import PHONE
from tests.browser.gm import GM

SMALL_PHONE = {"width": 320, "height": 568}
TALL_PHONE = {"width": 390, "height": 844}
SIDEWAYS = {"width": 740, "height": 360}
TABLET = {"width": 820, "height": 1180}
LAPTOP = {"width": 1280, "height": 720}
KEYBOARD_UP = {"width": 360, "height": 300}
THUMB = 44

WCAG_22_AA = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
SCROLLED = {"type": "rule", "values": ["target-size"]}
# All that the colour scheme or scrolling can change.
LOOKS = {"type": "rule", "values": ["color-contrast", "link-in-text-block", "target-size"]}

AXE = """async runOnly => {
    // Behind a dialog the page is inert, and a long list only repeats its first rows.
    const include = document.querySelector(".dialog") ?? document;
    const lists = "[aria-label='Turn order'], .list, select, fieldset > .chips, .dialog .buttons";
    const exclude = `:is(${lists}) > :nth-child(n + 13)`;
    const options = { runOnly, resultTypes: ["violations"], preload: false, selectors: false };
    const { violations } = await axe.run({ include, exclude }, options);
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""

# Far enough to cut the first and the last row in view. Says whether anything that axe sees moved.
# A second call puts everything back.
SCROLL = """() => {
    const back = window.scrolledFrom;
    const front = document.querySelector(".dialog") ?? document.getElementById("app");
    const boxes = [...front.querySelectorAll(".scroll, .screen, [tabindex='0']")]
        .filter(box => !box.closest(".inactive"));
    window.scrolledFrom = back ? null : boxes.map(box => box.scrollTop);
    boxes.forEach((box, at) => (box.scrollTop = back ? back[at] : box.scrollTop + 83));
    return boxes.some((box, at) => box.scrollTop !== window.scrolledFrom?.[at]);
}"""

# The panes hide what overflows, so the page's own width would prove nothing.
SPILLS = """() => [...document.querySelectorAll(
        "html, body, .frame, .bar, .tabs, .screen, .scroll, .result, .dock, .dialog, button")]
    .filter(box => box.checkVisibility() && getComputedStyle(box).clipPath !== "inset(50%)")
    .filter(box => box.scrollWidth > box.clientWidth + 1
        || (box.getBoundingClientRect().right > innerWidth + 1 && !box.closest(".sideways")))
    .map(box => box.outerHTML.replace(/\\s+/g, " ").slice(0, 140))"""

SMALL_CONTROLS = """least => [...document.querySelectorAll(
        ":is(.bar, #order, .result, .dock, .tabs, .portrait) :is(button, select, summary)")]
    .filter(control => !control.closest(".inactive"))
    .filter(control => getComputedStyle(control).clipPath !== "inset(50%)")
    .filter(control => {
        const { width, height } = control.getBoundingClientRect();
        return width > 0 && Math.min(width, height) < least - 0.1;
    })
    .map(control => control.outerHTML.replace(/\\s+/g, " ").slice(0, 140))"""

# An iPhone zooms in on these.
SMALL_FIELDS = """() => [...document.querySelectorAll("input, select, textarea")]
    .filter(field => parseFloat(getComputedStyle(field).fontSize) < 16)
    .map(field => field.outerHTML.slice(0, 100))"""

# The rows that are whole on the screen, and the pixels of the list that lie under something else.
SEEN = """list => {
    const pane = list.closest(".scroll");
    const box = pane.getBoundingClientRect();
    const whole = [...list.children].map(row => row.getBoundingClientRect())
        .filter(row => row.top > box.top - 1 && row.bottom < Math.min(box.bottom, innerHeight) + 1);
    const covers = new Set();
    for (let y = box.top + 2; y < box.bottom - 1; y += 8) {
        for (let x = box.left + 2; x < box.right - 1; x += 24) {
            const top = document.elementFromPoint(x, y);
            if (!pane.contains(top)) covers.add(top?.outerHTML.slice(0, 100) ?? "off the screen");
        }
    }
    return { rows: whole.length, covers: [...covers] };
}"""

IN_REACH = """control => {
    const { x, y, width, height } = control.getBoundingClientRect();
    return [y + 2, y + height - 2].every(
        level => control.contains(document.elementFromPoint(x + width / 2, level)));
}"""


@pytest.fixture
def device(open_page):
    return lambda viewport: open_page(viewport=viewport)


def set_text_size(settings, page, pixels):
    """As the browser's own setting does, which media queries obey too."""
    settings.send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})
    root = "getComputedStyle(document.documentElement).fontSize"
    page.wait_for_function(f"size => {root} === size", arg=f"{pixels}px")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def spills(page):
    return [f"{box} spills" for box in page.evaluate(SPILLS)]


def axe_faults(page):
    """What axe finds in the page as it lies, and then scrolled."""
    found = page.evaluate(AXE, WCAG_22_AA)
    if page.evaluate(SCROLL):
        found += [f"scrolled, {fault}" for fault in page.evaluate(AXE, SCROLLED)]
    page.evaluate(SCROLL)
    return found


def phone_faults(settings, page):
    """Check a page with text at twice the size, then as usual, then on a small phone."""
    found = [f"large text, {fault}" for fault in spills(page)]
    set_text_size(settings, page, 16)
    found += spills(page) + axe_faults(page)
    page.set_viewport_size(SMALL_PHONE)
    found += [f"small phone, {fault}" for fault in spills(page)]
    found += [f"{box} is small" for box in page.evaluate(SMALL_CONTROLS, THUMB)]
    found += [f"{box} would zoom" for box in page.evaluate(SMALL_FIELDS)]
    page.set_viewport_size(PHONE)
    set_text_size(settings, page, 32)
    return found


def test_the_tour_misses_nothing_and_all_of_it_suits_a_phone_in_the_dark(device, axe_path):
    page = device(PHONE)
    page.emulate_media(color_scheme="dark")
    page.evaluate(axe_path.read_text("utf-8"))
    settings = page.context.new_cdp_session(page)
    set_text_size(settings, page, 32)  # The tour's taps are made where there is least room.
    found, visited = [], set()
    for stop in tour.walk(page):
        visited.add(tour.whereabouts(page))
        found += [f"{stop}: {fault}" for fault in phone_faults(settings, page)]
    assert not found, "\n".join(found)
    screens.load()
    assert {screen for screen, _ in visited} == set(SCREENS)
    assert {dialog for _, dialog in visited if dialog} == set(DIALOGS)


def test_all_of_the_tour_suits_a_laptop_in_the_light(device, axe_path):
    page = device(LAPTOP)
    page.emulate_media(color_scheme="light")
    page.evaluate(axe_path.read_text("utf-8"))
    found, dialogs = [], set()
    for stop in tour.walk(page):
        faults, (_, dialog) = spills(page), tour.whereabouts(page)
        if not dialog:
            faults += page.evaluate(AXE, WCAG_22_AA)
        elif dialog not in dialogs:  # It is the same as on a phone, apart from its looks.
            dialogs.add(dialog)
            faults += page.evaluate(AXE, LOOKS)
        found += [f"{stop}: {fault}" for fault in faults]
    assert not found, "\n".join(found)


def test_nine_rows_and_the_last_result_fit_a_phone_wounded_or_not(device):
    gm = GM(device(TALL_PHONE)).sample()
    for name in ("Troll", "Wolf", "Ogre"):  # With the mob's one row, that makes ten.
        gm.add(name)

    def check():
        assert gm.order.evaluate(SEEN)["rows"] >= 9
        expect(gm.result).to_be_in_viewport(ratio=1)
        assert gm.result.evaluate(IN_REACH)

    gm.target("Troll").tap(1).told("misses")
    check()
    for who in range(1, 14):
        for wound in ("place=torso&severity=damaged&bleeding=1", "place=left leg&severity=damaged"):
            tour.do(gm.page, f"run?is=SetWound&who={who}&wound=0&{wound}")
            gm.settle()
    gm.give_turn("Brann").target("Troll").tap(6, 1, "Torso…", "Crippled").told("Crippled torso")
    assert "Unhurt" not in gm.order.inner_text()
    check()


def test_nothing_covers_the_list_and_axe_passes_however_it_is_scrolled(device, axe_path):
    gm = GM(device(PHONE)).sample()
    gm.page.evaluate(axe_path.read_text("utf-8"))
    for viewport in (PHONE, TALL_PHONE, SIDEWAYS, TABLET, LAPTOP):
        gm.page.set_viewport_size(viewport)
        for tap in ("Goblin archer…", "5", "2", "Torso…", "3", "Undo"):
            gm.button(tap, gm.dialog if gm.dialog.count() else None).click()
            seen = gm.order.evaluate(SEEN)
            assert (seen["rows"] > 0, seen["covers"]) == (True, []), (viewport, tap)

    gm.page.set_viewport_size(SMALL_PHONE)
    gm.target("Goblin archer").tap(1)
    for pixels in range(0, 50, 7):
        gm.order.evaluate("(list, pixels) => (list.scrollTop = pixels)", pixels)
        assert gm.page.evaluate(AXE, LOOKS) == [], pixels


def test_play_controls_stay_under_the_thumb_through_an_attack(device):
    page = device(PHONE)
    for viewport in (SMALL_PHONE, PHONE, SIDEWAYS, TABLET, LAPTOP):
        page.set_viewport_size(viewport)
        tour.do(page, "sample")
        boxes = {}
        # The tap that leads to each step, and the controls that the step has.
        for opener, names in (
            (None, ("Next turn", "Hold")),
            ("Goblin archer", ("Roll it all", "Roll", "1", "6")),
            ("5", ("Roll it all", "Roll", "1", "6")),
            ("2", ("Roll it all", "Roll")),
            ("Torso", ("Roll it all", "Roll", "1")),
            ("3", ("Next turn", "Hold")),
        ):
            if opener:
                within = page.get_by_role("dialog") if "Roll" in boxes else page
                within.get_by_role("button", name=opener, exact=opener.isdigit()).first.click()
            for name in names:
                box, where = button(page, name).bounding_box(), f"{name}, {opener}, {viewport}"
                assert box == pytest.approx(boxes.setdefault(name, box), abs=1), where
                assert min(box["width"], box["height"]) >= THUMB, where
                assert box["y"] >= viewport["height"] / 2, where
                assert button(page, name).evaluate(IN_REACH), where


def test_the_lowest_field_and_its_button_stay_in_reach_with_the_keyboard_up(device):
    page = device(PHONE)
    for actions, label, submit in (
        (["show?dialog=paste"], "Link, as it came", "Preview"),
        (["sample", "show?dialog=edit&who=1"], "Notes", "Save"),
        (["show?dialog=add-sheet"], "Skill 1", "Add"),
        (["show?dialog=harm"], "Penetration", "Deal harm"),
        (["show?dialog=set-time"], "Minute", "Save"),
        (["go?to=house", "show?dialog=table&name=blunt"], "Most bleed, row 5", "Save"),
        (["go?to=dice&topic=typed"], "Dice to roll", "Roll"),
        (["sample?model=basic", "run?is=Attack&target=4"], "Figure", "Use"),
    ):
        page.set_viewport_size(PHONE)
        tour.do(page, *actions)
        if label == "Notes":
            page.get_by_text("Notes, traits and more").click()
        if label == "Figure":
            GM(page).lands()
            page.get_by_text("Type the gross").click()
        field = page.get_by_role("textbox", name=label, exact=True)
        field.click()
        page.set_viewport_size(KEYBOARD_UP)
        # A phone does this as its keyboard opens.
        field.evaluate("field => field.scrollIntoView({ block: 'nearest' })")
        page.keyboard.type("1")
        expect(field).to_be_focused()
        assert field.evaluate(IN_REACH), label
        assert button(page, submit).evaluate(IN_REACH), label
