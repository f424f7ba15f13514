"""Forms take what people type, and never pass a draft off as saved."""

import re
from urllib.parse import quote, unquote

import pytest

from rip_core.rules import default_rules
from rip_core.saves import to_link
from rip_web.forms.form import plain
from tests.web.screens.test_dialogs import play
from tests.web.tab import Tab, fields_of

BRANN, GOBLIN = 1, 5
EDIT = f"show?dialog=edit&who={BRANN}"
OFFER = "Bring back what you typed"


def control(tab, name, value=None):
    return next(
        c for c in tab.page.controls
        if name in (c.get("name"), c.get("aria-label"), unquote(c.get("data-do", "")))
        and value in (None, c.get("value"))
    )  # fmt: skip


def type_in(tab, name, text):
    field = control(tab, name)
    field["value"] = text
    tab.send("typed", **fields_of(field["form"]))


def tap(tab, do):
    tab.press(control(tab, do))


def back(tab):
    tab.send(f"visit?at={quote(tab.session.route.bare.fragment, safe='')}")


def refused_at(tab):
    return [c["name"] for c in tab.page.controls if "aria-invalid" in c]


def pick_from_library(tab, name):
    names = [sheet.name for sheet in tab.session.repository.library().creatures]
    tab.enter(control(tab, "Start from the library"), str(names.index(name)))


def stout_chain(tab):
    at = [piece.name for piece in tab.session.rules.armour].index("Chain")
    tab.send("show?dialog=table&name=armour")
    tap(tab, f"unfold?at=armour[{at}]")
    tab.submit(**{f"armour[{at}].reduction": "９"})
    return at


FORMS = [
    ("rip", EDIT, "sheet.notes", "Typed"),
    ("rip", "show?dialog=table&name=healing", "healing[0].days", "77"),
    ("rip", f"show?dialog=wound&who={BRANN}&place=torso", "bleeding", "7"),
    ("rip", f"show?dialog=blood&who={BRANN}", "lost", "7"),
    ("basic", f"show?dialog=injury&who={BRANN}", "points", "7"),
    ("standard", f"show?dialog=injury&who={BRANN}&ability=will", "points", "7"),
    ("progressive", f"show?dialog=part&who={BRANN}&place=torso", "left", "7"),
    ("rip", "show?dialog=rename", "name", "Typed"),
]


@pytest.mark.parametrize(("model", "opening", "name", "text"), FORMS)
@pytest.mark.parametrize("leave", [back, lambda tab: tab.send("close")])
@pytest.mark.parametrize("reloads", [False, True])
def test_a_form_reopens_as_saved_and_offers_what_was_typed(
    model, opening, name, text, leave, reloads
):
    tab = play(opening, model=model)
    saved = control(tab, name)["value"]
    type_in(tab, name, text)
    for _ in range(2):
        leave(tab)
        tab = Tab(tab.storage) if reloads else tab
        tab.send(opening)
        tab = Tab(tab.storage) if reloads else tab
        assert control(tab, name)["value"] == saved
    tap(tab, "retype")
    tab = Tab(tab.storage) if reloads else tab
    assert control(tab, name)["value"] == text
    assert OFFER not in tab.page.text


def test_nothing_is_offered_when_nothing_was_typed():
    tab = play(EDIT)
    tap(tab, "unfold?at=sheet.armour[0]")
    tap(tab, "unfold?at=sheet.armour[0]")
    back(tab)
    tab.send(EDIT)
    assert OFFER not in tab.page.text


def test_drafts_do_not_clear_one_another_and_an_open_one_survives_a_reload():
    tab = play("show?dialog=add-sheet")
    type_in(tab, "sheet.name", "Ogre")
    back(tab)
    tab.send("show?dialog=rename")
    tab.submit(name="The mill")
    tab.send(EDIT)
    type_in(tab, "sheet.notes", "Typed")
    tab = Tab(tab.storage)
    assert control(tab, "sheet.notes")["value"] == "Typed"
    tab.send("show?dialog=add-sheet")
    assert control(tab, "sheet.name")["value"] == "Ogre"


def test_a_lone_stored_draft_still_opens():
    tab = play("show?dialog=rename")
    [form] = [form for name, form in tab.session.forms.by_name.items() if name.endswith("rename")]
    tab.session.repository.set_setting("draft", [form.name, plain(form.initial), {"name": "Typed"}])
    assert control(Tab(tab.storage), "name")["value"] == "Typed"


def test_reset_ends_a_tables_draft():
    tab = play("go?to=house", "show?dialog=table&name=healing")
    type_in(tab, "healing[0].days", "77")
    tap(tab, "reset-rule?name=healing")
    tab = Tab(tab.storage)
    tab.send("show?dialog=table&name=healing")
    assert control(tab, "healing[0].days")["value"] == "7"
    assert OFFER not in tab.page.text


def test_a_ruling_that_a_house_rule_raises_is_asked():
    tab = play(f"run?is=SetInjury&who={BRANN}&ability=vitality&points=17", model="basic")
    tab.send(EDIT)
    tab.submit(**{"sheet.vitality": "0"})
    tab.send("go?to=house&topic=Basic damage")
    tab.enter(control(tab, "vitality"), "10")
    assert tab.session.route.dialog == "roll"
    tab.press(next(c for c in tab.page.controls if "survives" in c.get("data-do", "")))
    assert (tab.session.rules.vitality, tab.session.route.dialog) == (10, "")


def test_a_sample_opens_with_the_gear_of_the_kept_house_rules():
    tab = play("go?to=house")
    stout_chain(tab)
    tab.send("keep-rules")
    tab.send("sample")
    worn = [piece for one in tab.session.encounter.creatures for piece in one.sheet.armour]
    assert {piece.reduction for piece in worn if piece.name == "Chain"} == {9}


def test_a_refused_setting_does_not_come_back():
    tab = play("go?to=house&topic=Turns")
    tab.enter(control(tab, "cycle_seconds"), "soon")
    assert refused_at(tab) == ["cycle_seconds"]
    tab.send("go?to=fight")
    tab.send("go?to=house&topic=Turns")
    assert (control(tab, "cycle_seconds")["value"], refused_at(tab)) == ("4", [])


def test_saving_what_is_already_saved_makes_no_undo_step():
    tab = play("go?to=house")
    for name, rows in default_rules()._asdict().items():
        for at in range(len(rows) if name == "armour" else isinstance(rows, tuple)):
            tab.send(f"show?dialog=table&name={name}")
            if name in ("armour", "weapons", "hazards"):
                tap(tab, f"unfold?at={name}[{at}]")
            tab.submit()
    tab.send("reset-rule")
    tab.send(EDIT)
    tap(tab, "unfold?at=sheet.armour[0]")
    tab.submit()
    assert (tab.session.game.undo_label, tab.session.route.dialog) == ("", "")


def test_a_name_that_is_taken_is_refused_at_its_field():
    tab = play(f"show?dialog=edit&who={GOBLIN}")
    tab.submit(sheet__name="goblin ２")
    assert refused_at(tab) == ["sheet.name"]
    assert "already called “Goblin 2”" in tab.page.text


@pytest.mark.parametrize(
    "opening", [EDIT, "show?dialog=add-sheet", "show?dialog=kept&kind=creatures"]
)
def test_a_second_skill_of_one_name_is_refused_at_its_field(opening):
    tab = play(opening)
    tap(tab, "add-row?path=sheet.skills")
    last = [c["name"] for c in tab.page.controls if re.search(r"skills.*name", c.get("name", ""))]
    tab.submit(sheet__name="Ogre", **{last[-1]: " Melee"})
    assert refused_at(tab) == last[-1:]


@pytest.mark.parametrize(
    ("opening", "at"),
    [
        (EDIT, "sheet.weapons[0]"),
        ("show?dialog=table&name=weapons", "weapons[2]"),
        ("show?dialog=kept&kind=weapons", "item"),
    ],
)
def test_a_poison_needs_a_name(opening, at):
    tab = play(opening)
    tab.submit(**{f"{at}.name": "Fang", f"{at}.poison_strength": "3"})
    assert refused_at(tab) == [f"{at}.poison"]
    tab.submit(**{f"{at}.poison": "venom"})
    assert not tab.session.route.dialog


def test_the_library_fills_in_only_what_was_not_typed():
    tab = play("show?dialog=add-sheet")
    pick_from_library(tab, "Assassin")
    pick_from_library(tab, "Town guard")
    assert control(tab, "sheet.name")["value"] == "Town guard"
    for name, text in (("sheet.name", "Ally"), ("copies", "2"), ("sheet.notes", "Paid")):
        type_in(tab, name, text)
    tab.enter(control(tab, "sheet.side", "party"))
    pick_from_library(tab, "Assassin")
    pick_from_library(tab, "Giant spider")
    tab.submit()
    sheet = tab.session.encounter.creature("Ally 2").sheet
    assert (sheet.side, sheet.extra, sheet.notes) == ("party", False, "Paid")
    assert sheet.weapons[0].name == "Fangs"


@pytest.mark.parametrize(("typed", "reduction"), [({}, 9), ({"sheet.armour[0].reduction": "4"}, 4)])
def test_the_add_form_shows_the_gear_that_will_be_used(typed, reduction):
    tab = play(model="basic")
    stout_chain(tab)
    tab.send("show?dialog=add-sheet")
    pick_from_library(tab, "Town guard")
    tap(tab, "unfold?at=sheet.armour[0]")
    assert control(tab, "sheet.armour[0].reduction")["value"] == "9"
    tab.submit(**typed)
    assert tab.session.encounter.creature("Town guard").sheet.armour[0].reduction == reduction


def test_the_librarys_form_takes_gear_from_the_default_lists():
    tab = play(model="basic")
    at = stout_chain(tab)
    tab.send("show?dialog=kept&kind=creatures")
    tab.enter(control(tab, "Add armour"), str(at))
    tab.submit(sheet__name="Paladin")
    [paladin] = [s for s in tab.session.repository.library().creatures if s.name == "Paladin"]
    assert paladin.armour == (default_rules().piece("Chain"),)


@pytest.mark.parametrize(
    ("name", "copies", "last"),
    [
        ("ゴブリン×３", "1", "ゴブリン 3"), ("6 orcs", "1", "Orc 6"), ("Orc (6)", "６", "Orc 6"),
        ("6x orc", "", "Orc 6"), ("Orc", "＋２", "Orc 2"), ("Orc", "٣", "Orc 3"),
    ],
)  # fmt: skip
def test_counts_are_read_wherever_they_are_typed(name, copies, last):
    tab = play("show?dialog=add-sheet")
    tab.submit(sheet__name=name, copies=copies)
    assert tab.session.encounter.creatures[-1].name == last


@pytest.mark.slow
@pytest.mark.parametrize(
    "opening",
    [
        EDIT, "show?dialog=add-sheet", "show?dialog=harm&who=1", "show?dialog=afflict&who=1",
        "show?dialog=skip", "show?dialog=set-time", "show?dialog=tactics", "show?dialog=cast",
        "show?dialog=kept&kind=weapons", "show?dialog=kept&kind=armour",
        "show?dialog=wound&who=1", "show?dialog=table&name=steps",
        "show?dialog=table&name=piercing",
    ],
)  # fmt: skip
def test_no_form_answers_in_code(opening):
    names = {c["name"] for c in play(opening).page.controls if "name" in c and c["tag"] != "button"}
    tab = play()
    for name in sorted(names):
        for text in ("", "1.5", "3d6!", "9" * 500):
            tab.send(opening)
            if control(tab, name).get("type") != "checkbox":
                tab.submit(**{name: text})
            alerts = re.findall(r'role="alert">(.*?)</(?:p|div)>', tab.frame.html)
            assert not re.search(r"\w_\w|\w\[\d|[a-z]\.[a-z]|&#39;", " ".join(alerts)), name
            tab.session.forms.forget(f"{tab.session.route.game} {tab.session.route.dialog}")
            tab.send("cancel")


def test_a_refusal_with_no_field_is_put_in_words():
    tab = play(EDIT)
    for _ in range(13):
        tab.enter(control(tab, "Add weapon"), "1")
    tab.submit()
    assert "Weapons: must have at most 12 entries." in tab.page.text


def test_a_button_with_an_unknown_argument_is_refused_in_words():
    assert "from another release" in play("run?is=NextTurn&speed=2").page.text


@pytest.mark.parametrize(("mark", "shown"), [("RIP3", "Open encounter"), ("RIP4", "newer")])
def test_a_link_opens_with_a_slash_before_it(mark, shown):
    link = mark + to_link(play().session.encounter)[4:]
    assert shown in Tab(at=f"#/{link}").page.text


def test_the_rules_are_found_in_either_spelling():
    pages = []
    for word in ("armor", "armour"):
        tab = play("go?to=rules")
        tab.submit(text=word)
        pages.append(tab.page.text)
    assert pages[0] == pages[1]
    assert "Chain" in pages[0]


@pytest.mark.parametrize(
    ("dice", "likeliest"),
    [
        ("d20", None), ("3d6", None), ("d%", None), ("d41", None), ("10d10", "55"), ("4d6", "14"),
        ("4d6dl1", "13"), ("4d6x10", "140"), ("-4d6", "−14"),
    ],
)  # fmt: skip
def test_only_one_total_can_be_the_likeliest(dice, likeliest):
    tab = play("go?to=dice&topic=typed")
    tab.enter(control(tab, "text"), dice)
    found = re.search(r"Likeliest: (\S+)", tab.page.text)
    assert "averages" in tab.page.text
    assert (found and found[1]) == likeliest


def test_even_odds_make_even_bars():
    tab = play("go?to=dice&topic=typed")
    tab.enter(control(tab, "text"), "d%")
    assert len(set(re.findall(r'<rect class="\w*" x="\S+" y="(\S+)"', tab.frame.html))) == 1


@pytest.mark.parametrize(
    ("typed", "by", "shown"),
    [("4", 1, "5"), (" 4 ", -1, "3"), ("", 1, "1"), ("0", -1, "0"), ("lots", 1, "lots")],
)
def test_a_nudge_moves_what_is_typed_within_its_limits(typed, by, shown):
    tab = Tab()
    tab.send("sample")
    tab.send("show?dialog=blood&who=1")

    def control(key, value):
        return next(c for c in tab.page.controls if c.get(key) == value)

    tab.enter(control("name", "lost"), typed)
    tab.press(control("data-do", f"nudge?path=lost&by={by}"))
    assert control("name", "lost")["value"] == shown
