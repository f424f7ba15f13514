"""Uses the page as a GM does: by roles and names alone, counting taps."""

import re

from playwright.sync_api import expect

from rip_core.saves import to_link
from tests.browser.driving import reload, wait_for_work
from tests.salt_road import salt_road

RULINGS = ("Dead", "Interrupted", "Critical", "No handicap")
# Screens that are mounted but not shown do not count.
SHOWS = r"""text => {
    const shown = document.getElementById("app").cloneNode(true);
    for (const screen of shown.querySelectorAll(".inactive")) screen.remove();
    return shown.textContent.replace(/\s+/g, " ").includes(text);
}"""
ROLLS = """rolls => rolls.map((roll) => [...roll.children]
    .map((part) => part.getAttribute("aria-label") ?? part.textContent).join(" "))"""


class GM:
    def __init__(self, page):
        self.page = page
        self.taps = 0
        page.set_default_timeout(15_000)
        self.order = page.get_by_role("list", name="Turn order")
        self.dialog = page.get_by_role("dialog")
        self.result = page.get_by_role("group", name="Last result")
        self.alert = page.get_by_role("alert")
        self.encounters = page.get_by_role("list", name="Encounters").get_by_role("listitem")

    def buttons(self, name, within=None):
        """By their whole name or, with a trailing "…", by how it starts."""
        start = re.escape(name[:-1]).replace("/", r"\/")
        pattern = re.compile(f"^{start}") if name.endswith("…") else name
        return (within or self.page).get_by_role("button", name=pattern, exact=True)

    def button(self, name, within=None):
        return self.buttons(name, within).first

    def tap(self, *names):
        for name in names:
            self.button(str(name)).click()
            wait_for_work(self.page)
            self.taps += 1
        return self

    def counting(self):
        self.taps = 0
        return self

    def unfold(self):
        """Show every creature's own row. An open mob also acts one member at a time."""
        folded = self.page.locator(
            "#frame:not([inert]) main > :not(.inactive) #rows [aria-expanded=false]"
        )
        while folded.count():
            folded.first.dispatch_event("click")
        return self

    def row(self, name):
        opener = self.page.get_by_role("button", name=f"Open {name}", exact=True)
        if not opener.count():
            self.unfold()
        return self.page.locator("#rows").get_by_role("listitem").filter(has=opener)

    def target(self, name):
        self.row(name).get_by_role("button").first.click()
        self.taps = 1
        return self

    def lands(self):
        """Rule that the attack hits, and that nothing stops it."""
        if self.button("More").count():
            self.tap("More")
        return self.tap("It lands, undefended")

    def cripple(self, name):
        return self.target(name).lands().tap("Torso…", "Crippled")

    def leave(self):
        return self.tap("Menu", "Campaigns and encounters")

    def to_the_fight(self):
        """Tap its tab, which in a campaign is called Scene."""
        tabs = self.page.get_by_role("navigation", name="Screens")
        return self.tap("Scene" if self.buttons("Scene", tabs).count() else "Fight")

    def open(self, name):
        self.to_the_fight().row(name)
        return self.tap(f"Open {name}")

    def open_figure(self, name):
        """Open an unhurt hero's card, and unfold the figure there."""
        self.open(name).page.locator(".creature-page summary", has_text="Unhurt").click()
        return self

    def field(self, label):
        scope = self.dialog if self.dialog.count() else self.page
        return scope.get_by_label(label, exact=True)

    def fill(self, **values):
        return self.set({label.replace("_", " "): value for label, value in values.items()})

    def set(self, values):
        for label, value in values.items():
            field = self.field(label)
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("field => field.localName") == "select":
                field.select_option(label=str(value))
            else:
                field.fill(str(value))
        return self

    def names(self):
        return self.unfold().order.locator(".row:not(.mob) .name").all_text_contents()

    def standing(self):
        """The foes that are still in the fight."""
        foes = self.unfold().order.locator(".row.foes:not(.mob, .down, .dying) .name")
        return foes.all_text_contents()

    def acting(self):
        return "".join(self.order.locator("[aria-current] .name").all_text_contents())

    def screen(self):
        return self.page.locator("#app").inner_text()

    def shows(self, *texts, within=None):
        for text in texts:
            if within:
                expect(within).to_contain_text(text)
            else:
                self.page.wait_for_function(SHOWS, arg=text, polling=20)
        return self

    def told(self, *texts):
        return self.shows(*texts, within=self.result)

    def dice(self, within):
        """The rolls that are drawn as dice, as in "Attack 5"."""
        return within.locator(".roll").evaluate_all(ROLLS)

    def reload(self):
        reload(self.page)
        return self

    def sample(self, model=None):
        return (
            self.tap("WikiRPS samples…", f"{model}…") if model else self.tap("Try a sample fight")
        )

    def open_salt_road(self):
        self.page.evaluate("link => { location.hash = link; }", to_link(salt_road("road")))
        self.page.locator("[data-do^=receive]").click()
        return self.shows("The toll tower")

    def new_encounter(self, name):
        return self.tap("New encounter").fill(Name=name).tap("Create")

    def add(self, name, *taps, party=False, **fields):
        self.tap("Add creature", "Full sheet")
        if party:
            self.field("Party").check()
        self.fill(**fields).tap(*taps)
        self.dialog.get_by_role("textbox", name="Name").fill(name)
        self.dialog.get_by_role("textbox", name="Name").press("Enter")
        expect(self.dialog).to_have_count(0)
        return self

    def roll_everything_by_hand(self):
        return self.tap("Menu", "I roll bleeds and tests too", "Close")

    def give_turn(self, name):
        return self.open(name).tap("Set state", "Give the turn").to_the_fight()

    def settle(self):
        """Let the app roll the rest, and take the first of any rulings."""
        while self.dialog.count():
            self.tap(next(n for n in ("Roll it all", *RULINGS) if self.button(n).count()))
        return self

    def link(self, kind=None):
        self.tap("Share", *filter(None, [kind]))
        link = self.page.get_by_role("textbox", name="Link").input_value()
        self.tap("Close")
        return link

    def download(self, name):
        with self.page.expect_download() as started:
            self.tap(name)
        return started.value

    def stored(self):
        return self.page.evaluate("({...localStorage})")
