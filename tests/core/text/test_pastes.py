"""Pastes from Markdown, PDFs, RIP's own bestiary and spreadsheets: understood, or marked."""

from random import Random

import pytest

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter, ready_foes
from rip_core.fight.commands import AddGroups, Group
from rip_core.rules import Blow, Power, Sheet, Skill, Weapon, default_rules
from rip_core.saves import from_text, to_text
from rip_core.saves.stat_lines import LineReader
from rip_core.text import marks

RULES = default_rules()
FOES = {sheet.name: sheet for sheet in ready_foes()}
SWORD, GREAT_AXE, CHAIN = RULES.weapon("Sword"), RULES.weapon("Great axe"), RULES.piece("Chain")
MELEE_2 = (Skill("melee", 2),)


def clean(text, **options):
    """The sheets and counts of a text that needs no mark."""
    entries = from_text(text, **options)
    assert [entry.marks for entry in entries] == [()] * len(entries)
    return [(entry.sheet, entry.count) for entry in entries]


def one(text, **options):
    [(sheet, _)] = clean(text, **options)
    return sheet


def marked(text):
    return [(text[m.start : m.end], m.reason) for entry in from_text(text) for m in entry.marks]


@pytest.mark.parametrize(
    "text",
    [
        "Reaver: **melee** 2, sword", "Reaver\n**Melee** 2\n*Sword*",
        "**Reaver:** `melee 2`, _sword_", "## Reaver\n\n**Skills:** melee-2\n**Weapons** sword",
        "```text\nReaver - melee 2. Sword.\n```", "Reaver melee 2, sword",
        "Reaver (melee 2, sword)", "Reaver\nmelee\n2\nsword",
        "\x1b[32mReaver\x1b[0m: melee 2, sword",
    ],
)  # fmt: skip
def test_markdown_and_other_layouts(text):
    assert one(text) == Sheet("Reaver", skills=MELEE_2, weapons=(SWORD,))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 orcs.", {"Orc": 3}), ("three orcs", {"Orc": 3}), ("Orcs 3", {"Orc": 3}),
        ("3 goblins and an ogre", {"Goblin": 3, "Ogre": 1}),
        ("A troll, two wolves, and a dozen skeletons.", {"Troll": 1, "Wolf": 2, "Skeleton": 12}),
        ("- 3: Goblin", {"Goblin": 3}), ("Orc*6", {"Orc": 6}), ("2 cyclopes", {"Cyclops": 2}),
        ("1: Ogre\n2: Orc\n3: Wolf", {"Ogre": 1, "Orc": 1, "Wolf": 1}),
        ("#,Name\n1,Ogre\n2,Orc\n3,Wolf", {"Ogre": 1, "Orc": 1, "Wolf": 1}),
        (",Name\n0,Ogre\n1,Orc", {"Ogre": 1, "Orc": 1}),
        ("No.,Name,Qty\n7,Ogre,1\n9,Orc,4", {"Ogre": 1, "Orc": 4}),
        ("#,Name\n1,Ogre\n4,Orc\n4,Wolf", {"Ogre": 1, "Orc": 4, "Wolf": 4}),
        ("Name,Count\nOrcs.,2", {"Orc": 2}),
        ("Orc: axe\n2 goblins", {"Orc": 1, "Goblin": 2}),
        ("1. Orc: axe\n2. Goblin", {"Orc": 1, "Goblin": 1}),
    ],
)  # fmt: skip
def test_the_bestiary_is_found_and_counted(text, expected):
    assert clean(text) == [(FOES[name], count) for name, count in expected.items()]


def test_numbers_that_may_be_rows_or_counts_are_asked_about():
    text = "#,Name\n1,Ogre\n2,Orc\n4,Wolf"
    [mark] = from_text(text)[0].marks
    assert marked(text) == [("#", marks.ROW_NUMBERS)]
    assert [count for _, count in clean(text.replace("#", mark.suggestion))] == [1, 1, 1]


@pytest.mark.parametrize("text", ["Vask: battle mage", "Vask (Battle Mage)", "Vask, a battle mage"])
def test_a_part_names_the_entry_to_start_from(text):
    assert one(text) == FOES["Battle mage"]._replace(name="Vask")


def test_a_known_name_with_more_after_it():
    assert one("Goblin 3") == FOES["Goblin"]._replace(name="Goblin 3")
    bowman = FOES["Orc"]._replace(weapons=(RULES.weapon("Long bow"),))
    assert clean("2 orcs with long bows") == [(bowman, 2)]


def test_broken_lines_are_joined():
    reaver = Sheet("Reaver", skills=MELEE_2, weapons=(GREAT_AXE,))
    assert one("Reaver: melee\n2, great\naxe") == one("Reaver: me-\nlee 2, great axe") == reaver
    assert clean("Reaver: great axe, melee\n2\nOgre") == [(reaver, 1), (FOES["Ogre"], 1)]


def test_lines_that_are_whole_are_not_joined():
    bob = one("Bob\nsword\n2 claws\ngrave blade (cut 2/1)")
    assert ([weapon.name for weapon in bob.weapons], bob.skills) == (
        ["Sword", "Claw", "Grave blade"], (),
    )  # fmt: skip
    assert [entry.unread for entry in from_text("Orc: furr\nBob\nblade (cut 1/1)")] == [
        ("furr",),
        (),
    ]
    ada, bo = from_text("Ada: party, notes: Shy. Owes money.\nBo")
    assert (ada.sheet.notes, bo.sheet.name) == ("Shy. Owes money", "Bo")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ugluz: melee 2.\ngrave\nblade (cut 2/1)", "grave"),
        ("Ugluz: melee 2. Wields a\ngrave\nblade (cut 2/1)", "grave"),
        ("Ugluz: sword\ndragon\nbreath (fire 3, dodge)", "dragon"),
        ("Ugluz: melee 2.\nRusty\nsword", "Rusty"),
    ],
)
def test_a_creature_that_may_be_the_first_word_of_an_item_is_marked(text, words):
    assert (words, marks.MAY_BE_GEAR) in marked(text)
    apart = text.replace(f"\n{words}", f"\n\n{words}")
    assert (words, marks.MAY_BE_GEAR) not in marked(apart)
    assert [entry.sheet.name for entry in from_text(apart)] == ["Ugluz", words.title()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ugluz: melee 2. grave\nblade (cut 2/1)", "Ugluz: melee 2, grave blade (cut 2/1)"),
        ("Ugluz: bow\n1. Wears chain", "Ugluz: bow 1, chain"),
        ("Ugluz: will\n-1, axe", "Ugluz: will -1, axe"),
        ("Ugluz: axe\n2\ngoblins", "Ugluz: axe\n\n2 goblins"),
        ("Ugluz\n1. sword\n2. axe\n3. chain", "Ugluz: sword, axe, chain"),
        ("Ugluz\n-sword\n-2 claws", "Ugluz: sword, 2 claws"),
        ("Ugluz: axe\n3: Goblin", "Ugluz: axe\n\n3 goblins"),
        ("Ugluz,\nthe Red: axe", "Ugluz, the Red: axe"),
        ("Ugluz\n\nbite (pierce 1/0,\nsmall)", "Ugluz: bite (pierce 1/0, small)"),
        ("Ugluz\n\ngreat\naxe", "Ugluz: great axe"),
        ("2 fen\nwolves: bite", "2 fen wolves: bite"),
        ("Ugluz: axe\nWolf\nbite (pierce 3/1)", "Ugluz: axe\n\nWolf: bite (pierce 3/1)"),
        ("4 bandits w/ crossbows", "4 bandits: crossbow"),
    ],
)
def test_each_line_break_is_taken_for_what_it_is(text, expected):
    assert clean(text) == clean(expected)


@pytest.mark.parametrize(
    ("name", "noun", "count"), [("Three Fingers", "Finger", 3), ("Nine Lives", "Life", 9)]
)
def test_a_number_in_words_counts_only_a_known_creature(name, noun, count):
    [entry] = from_text(f"{name}: melee 2")
    [mark] = entry.marks
    assert (entry.sheet, entry.count) == (Sheet(name, skills=MELEE_2), 1)
    assert (mark.text, mark.reason) == (name, marks.MAY_BE_COUNT)
    several = Sheet(noun, extra=True, skills=MELEE_2)
    assert clean(f"{mark.suggestion}: melee 2") == [(several, count)]
    assert one(to_text(entry.sheet)) == one(name, library=[entry.sheet]) == entry.sheet
    assert [each.sheet.name for each in from_text(f"{name} and an ogre")] == [name, "Ogre"]


@pytest.mark.parametrize("name", ["Many Arrows", "Orc in chain", "Three orcs", "An ogre"])
def test_a_custom_creature_keeps_its_name(name):
    [entry] = from_text(f"{name}: custom")
    assert (entry.sheet, entry.count) == (Sheet(name), 1)


def test_sentences_as_rips_bestiary_has_them():
    guard = Sheet("Guard", skills=(Skill("melee", 1), Skill("bow", 1)), armour=(CHAIN,))
    assert one("Guard: melee-1, bow-1. Wears chain") == guard
    assert one("Guard: Melee-1, Bow-1. Armed with a sword and shield, wearing chain mail.") == (
        guard._replace(weapons=(SWORD,), shield=True)
    )


@pytest.mark.parametrize("name", ["Ugluz, the Red", "Dr. Vask", "One Eye", "Snow and Ash"])
def test_a_name_runs_to_the_colon(name):
    assert clean(f"{name}: melee 2") == [(Sheet(name, skills=MELEE_2), 1)]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("heroes", "Hero"), ("valkyries", "Valkyrie"), ("harpies", "Harpy"), ("bosses", "Boss"),
        ("aunties", "Aunties"), ("volcanoes", "Volcanoes"), ("pegasuses", "Pegasuses"),
    ],
)  # fmt: skip
def test_a_plural_gives_a_real_word_or_stays_as_typed(typed, name):
    assert one(f"4 {typed}: melee 2").name == name


def test_dice_are_rolled_once_while_the_text_is_typed():
    rng = Random(1)
    reader = LineReader(roll=lambda dice: dice.throw(rng)[0])
    text = "1d20 goblins\nWolf (1d20)\n2d4+1 zorbs: bite"
    counts = [entry.count for entry in reader.read(text)]
    again = Random(1)
    assert counts[:2] == [again.randint(1, 20), again.randint(1, 20)]
    assert [entry.count for entry in reader.read(f"Troll\n{text}, fur")] == [1, *counts]
    assert clean("1d4 goblins", roll=lambda dice: dice.highest) == [(FOES["Goblin"], 4)]
    assert one("1d4 zorbs: bite", roll=lambda _: 1).extra


def test_a_line_hides_its_own_creatures():
    entries = from_text("Reaver: hidden\nOrc\n2 goblins and a wolf: hidden")
    groups = tuple(Group(entry.sheet, entry.count, entry.hidden) for entry in entries)
    fight, _ = apply(new_encounter("Ford"), AddGroups(groups), Answers())
    assert [creature.hidden for creature in fight.creatures] == [True, False, True, True, True]
    assert not any(entry.marks for entry in entries)


def test_several_heroes_are_not_extras():
    assert clean("3 squires: party") == [(Sheet("Squire", side="party"), 3)]
    assert one("3 squires: melee 2", side="party").extra is False
    assert one("3 squires: melee 2").extra is True


@pytest.mark.parametrize(
    ("typed", "name", "figures"),
    [
        ("2 claws", "Claw", (1, 0)), ("2 claws (cut 1/1)", "Claw", (1, 1)),
        ("two pincers (cut 2/1)", "Pincer", (2, 1)), ("claw (cut 1/1) x2", "Claw", (1, 1)),
    ],
)  # fmt: skip
def test_a_counted_weapon_strikes_that_often(typed, name, figures):
    [weapon] = one(f"Reaver: {typed}").weapons
    [blow] = weapon.blows
    assert (weapon.name, weapon.per_turn, (blow.damage, blow.penetration)) == (name, 2, figures)


def test_items_that_were_copied_out_of_version_2_read_as_they_did():
    spear = RULES.weapon("Spear, two hands")
    [edited] = one('Reaver: "Spear, two hands" (pierce 3/1 step 7, load 2)').weapons
    assert (edited.two_hands, edited.least_strength) == (True, spear.least_strength)
    assert one("Reaver: The Reaper (cut 3/1)").weapons[0].name.title() == "The Reaper"
    assert one("Reaver: wields the sword (step 9)").weapons[0].name == "Sword"
    assert one("Reaver: tail (power)").powers == (Power("Tail"),)
    assert one("Reaver: tail (sets Dazed)").powers == (Power("Tail", condition="Dazed"),)


def test_figures_change_only_what_they_say():
    def blows(typed):
        return one(f"Reaver: {typed}").weapons[0].blows

    assert blows("sword (step 9)") == tuple(blow._replace(step=9) for blow in SWORD.blows)
    assert [blow.step for blow in blows("sword (cut 2/0, step 9, pierce 2/1)")] == [9, 7]
    assert blows("axe (cut 5)") == (Blow("cut", 5, 1, "hack", 12),)
    assert blows("spit (poison 4 step 6)") == (Blow("fire", 4, 0, "poison", 6),)
    assert one("Reaver: Sting (as sword)").weapons == (SWORD._replace(name="Sting"),)
    [bolt] = one("Reaver: fire bolt (3 targets)").powers
    assert (bolt.blow, bolt.targets) == (RULES.spell("Fire bolt").blow, 3)
    hotter = one("Reaver: fire bolt (fire 7)")
    assert (hotter.weapons, hotter.powers[0].blow.damage) == ((), 7)


@pytest.mark.parametrize(
    ("parts", "words", "reason"),
    [
        *((f"bite, {part}", part, marks.NOT_UNDERSTOOD) for part in (
            "armour 4", "sword +1", "melee -1", "large shield", "3 javelins", "AC 15", "chain x2",
            "sword or something", "riding 2 blade (cut 1/1) zzz",
        )),
        ("bite (pierce 1/0, poison 4 step 6)", "poison 4 step 6", marks.NOT_UNDERSTOOD),
        ("bite (cut 1d6)", "cut 1d6", marks.NOT_UNDERSTOOD),
        ("bite (3)", "3", marks.NOT_UNDERSTOOD),
        ("bite, **zzz** yyy", "zzz** yyy", marks.NOT_UNDERSTOOD),
        ("bite, humanoid, four-legged", "four-legged", marks.CONTRADICTS),
        ("bite, weak spot: tail", "weak spot: tail", marks.NO_SUCH_PLACE),
        ("bite (needs tail)", "needs tail", marks.NO_SUCH_PLACE),
    ],
)  # fmt: skip
def test_what_cannot_stand_is_marked_and_left_off(parts, words, reason):
    text = f"Reaver: {parts}"
    [entry] = from_text(text)
    assert marked(text) == [(words, reason)]
    assert entry.sheet == one("Reaver: bite")._replace(notes=words.replace("*", ""))


def test_a_weak_spot_must_be_on_the_body_that_the_line_gives():
    [entry] = from_text("Reaver: four-legged, weak spot: tail")
    assert (entry.unread, entry.sheet.weak_spot) == (("weak spot: tail",), None)
    assert one("Reaver: weak spot: tail, serpent").weak_spot == "tail"
    stored = entry.sheet._replace(traits=entry.sheet.traits._replace(weak_spot="tail"))
    assert one(to_text(stored)) == stored


@pytest.mark.parametrize(
    ("text", "words", "reason"),
    [
        ("3 zorbs.", "3 zorbs", marks.UNKNOWN_CREATURE),
        ("Reaver: juggling 2", "juggling 2", marks.UNKNOWN_SKILL),
        ("Reaver: gaze (avoid wil, sets Held)", "avoid wil", marks.UNKNOWN_SKILL),
        ("Reaver: bite (inflicts Hled)", "inflicts Hled", marks.UNKNOWN_CONDITION),
        ("orcs", "orcs", marks.NO_COUNT), ("2-5 orcs", "2-5 orcs", marks.NO_COUNT),
        ("several zorbs: bite", "several zorbs", marks.NO_COUNT),
        ("1d4-1 orcs", "1d4-1 orcs", marks.BAD_NAME), ("3 orcs x2", "3 orcs x2", marks.BAD_NAME),
        ("Orc: wolf", "wolf", marks.CONTRADICTS), ("(3) Orc", "(3) Orc", marks.NO_COUNT),
    ],
)  # fmt: skip
def test_doubts_are_marked(text, words, reason):
    assert marked(text) == [(words, reason)]


def test_a_skill_is_known_from_the_library_or_the_creatures_own_gear():
    juggler = Sheet("Ada", skills=(Skill("juggling", 2),))
    assert from_text("Ada: juggling 2")[0].sheet == juggler
    assert (
        one("Bo: juggling 2", library=[juggler]).skills
        == one(to_text(juggler)).skills
        == juggler.skills
    )
    assert one("Bo: whip 2, whip (cut 0/0)").skills == (Skill("whip", 2),)


def test_a_slip_in_a_name_gets_a_suggestion():
    [mark] = from_text("3 gobblins")[0].marks
    assert clean(mark.suggestion) == [(FOES["Goblin"], 3)]


def test_gear_comes_from_the_house_lists():
    halberd = Weapon("Halberd", (Blow("cut", 5, 2, "hack", 11),), two_hands=True, listed="Halberd")
    blade = SWORD._replace(name="Blade", small=True)
    weapons = tuple(blade if weapon == SWORD else weapon for weapon in RULES.weapons)
    house = RULES._replace(weapons=(*weapons, halberd))
    assert one("Guard: halberds, blade", rules=house).weapons == (halberd, blade)
    assert one("Guard: longsword", rules=house).weapons == one("Skeleton", rules=house).weapons
    assert one("Guard: halberd x2", rules=house).weapons == (halberd._replace(per_turn=2),)
    assert from_text("Guard: halbred", rules=house)[0].marks[0].suggestion == "halberd"
