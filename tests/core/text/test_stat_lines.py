"""Stat lines as GMs type and paste them."""

from random import Random

import pytest

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter, ready_foes, sample
from rip_core.fight.commands import AddGroups, Group
from rip_core.rules import Blow, Refusal, Sheet, Skill, default_rules
from rip_core.rules.records import checked
from rip_core.rules.things import Thing
from rip_core.saves import from_text, to_text
from rip_core.saves.stat_lines import LineReader
from tests.core.playing import MODEL_IDS, NAMES

RULES = default_rules()
LINES = """\
6 orcs: strength +1, melee 1, axe, leather, shield
Captain Ugluz: important; Melee-3, Bow-1; endurance +2; great axe; \
chain or leather armor (1/1), helmet
Cave wyrm: serpent, large, half damage, weak spot: head, melee 2, bite (pierce 3/1)
Brann: party, strength +1, melee 2, sword, chain
"""
TABLE = (
    'Name,Count,Strength,Melee,Weapons,Shield\nThug,3,-1,2,"axe, dagger",yes\nZoë,1,0,1,staff,no\n'
)


def read(text, *arguments):
    return [(entry.sheet, entry.count, entry.unread) for entry in from_text(text, *arguments)]


def test_example_30():
    captain = from_text(LINES)[1]
    assert (captain.count, captain.unread) == (1, ())
    assert "leather" in captain.sheet.notes
    assert captain.sheet._replace(notes="") == Sheet(
        "Captain Ugluz",
        constitution=2,
        skills=(Skill("melee", 3), Skill("bow", 1)),
        weapons=(RULES.weapon("Great axe"),),
        armour=(RULES.piece("Chain"), RULES.piece("Helmet")),
    )


@pytest.mark.parametrize(
    "line", ["6 orcs", "6x orc", "Orc ×6", "Orc (6)", "• ６ ＯＲＣＳ", "1. orc x6", "6 Örcs:"]
)
def test_counts_and_plurals(line):
    assert read(line) == [(next(foe for foe in ready_foes() if foe.name == "Orc"), 6, ())]


def test_the_library_comes_before_the_bestiary():
    wolf = Sheet("Wolf", strength=4, weapons=(RULES.weapon("Axe"),))
    assert read("2 wolves: spear", [wolf]) == [
        (wolf._replace(weapons=(RULES.weapon("Spear"),)), 2, ())
    ]


def test_an_untouched_starter_of_format_1_gives_way_to_the_bestiary():
    [(wolf, _, _)] = read("Wolf")
    old = wolf._replace(emblem="", body_plan="humanoid")
    assert read("Wolf", [old]) == read("Wolf") != read("Wolf", [old._replace(strength=1)])


def test_a_paragraph_reads_as_its_line():
    paragraph = (
        "Old Tom\r\nSkills: Melee-2 Bow-1\r\nWeapons: sword and shield\r\n\r\nGuard 2\r\nWolf"
    )
    assert read(paragraph) == read("Old Tom: shield, melee 2, bow 1, sword\nGuard 2\nWolf")
    assert len(read(paragraph)) == 3


def test_what_is_not_understood_is_marked_and_kept():
    text = "Orc\r\n2 fen wolves: meele 2, bite (shiny), furr, strength +99\r\nGoblin"
    _, wolves, _ = from_text(text)
    assert [(text[mark.start : mark.end], mark.suggestion) for mark in wolves.marks] == [
        ("meele 2", "melee 2"), ("shiny", ""), ("furr", "fur"), ("strength +99", ""),
    ]  # fmt: skip
    assert (wolves.sheet.name, wolves.sheet.extra) == ("Fen wolf", True)
    assert all(part in wolves.sheet.notes for part in wolves.unread)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n") + ",,,,,\r\n",
        "sep=;\r\n" + TABLE.replace(",", ";").replace("axe;", "axe,").replace(";2;", ";2,00;"),
        TABLE.replace(",", "\t").replace('"axe\t dagger"', "axe, dagger").replace("yes", "TRUE"),
        "Tonight\n\n" + TABLE.replace("ë", "e\u0308") + "Total,4,,,,\n",
    ],
)
def test_rows_read_as_lines(text):
    assert read(text) == read(
        "3 thugs: strength -1, melee 2, axe, dagger, shield\nZoë: melee 1, staff"
    )


def test_a_stray_quote_spoils_one_row():
    assert [sheet.name for sheet, *_ in read('Name,Weapons\nAl,"axe\nBo,sword')] == ["Al", "Bo"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("501 orcs", "500"),
        ("9" * 5_000 + " orcs", "500"),
        ("Orc\n" * 501, "500"),
        ("é" * 60_000, "100 KB"),
        ("Orc\n" + "axe\n" * 5_000, "5,000 lines"),
    ],
    ids=["count", "digits", "lines", "size", "length"],
)
def test_limits(text, reason):
    with pytest.raises(Refusal, match=reason):
        from_text(text)


def test_sheets_survive_being_copied_out():
    sheets = [*ready_foes(), *(c.sheet for model in MODEL_IDS for c in sample(model).creatures)]
    sheets += [Sheet("Rack", weapons=RULES.weapons[at : at + 12]) for at in (0, 12)]
    sheets.append(Sheet("It", weapons=(RULES.weapon("Mace")._replace(per_turn=2),)))
    venom = (Blow("cut", 2, 0), Blow("fire", 3, 1, "poison"))
    sheets.append(Sheet("Adder", weapons=(RULES.weapon("Sword")._replace(blows=venom),)))
    odd = ("Three orcs", "An ogre", "Orc in chain", "It", "Step", "Dr. X", "*x*", "Goblin 3")
    for name in (*NAMES, "6 orcs", "Orcs", "Notes", "Name", "Sword", 'a "b": c, d', " x ", *odd):
        weapon = RULES.weapon("Sword")._replace(name=name, poison=name, spends=name)
        sheets.append(
            Sheet(name, skills=(Skill(name, 2),), weapons=(weapon,), notes=f"{name}\n“a”")
        )
    assert read("\n".join(map(to_text, sheets))) == [(sheet, 1, ()) for sheet in sheets]


def test_no_text_raises_anything_but_a_refusal():
    rng = Random(16)
    seeds = [LINES, TABLE, *map(to_text, ready_foes())]
    noise = [*'"()/:;,\t\n\r\\x×+-0 \x00\ud800²٣ß', "99999", " or ", " and ", "inflicts ", "dice "]
    for _ in range(400):
        text = list(rng.choice(seeds))
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.choice((0, 1, 6))] = rng.choice(noise)
        try:
            entries = from_text("".join(text))
        except Refusal as refusal:
            assert "500 creatures" in str(refusal)  # noqa: PT017
            continue
        for entry in entries:
            assert checked(entry.sheet) == entry.sheet
            assert all(0 <= mark.start <= mark.end for mark in entry.marks)


def test_one_command_adds_them_all():
    groups = tuple(
        Group(entry.sheet, entry.count) for entry in from_text(LINES + "2 orcs\nSoldier")
    )
    fight, events = apply(new_encounter("Ford"), AddGroups(groups), Answers())
    assert [c.name for c in fight.creatures][5:] == [
        "Orc 6", "Captain Ugluz", "Cave wyrm", "Brann", "Orc 7", "Orc 8", "Soldier",
    ]  # fmt: skip
    assert (len(events), fight.creature("Soldier").counters) == (6, (Thing("grenades", 1),))


@pytest.mark.parametrize(
    ("cell", "strength"),
    [("2.0000", 2), ("2,00E+00", 2), ('="2"', 2), ("'+2", 2), ("(2)", -2), ("2-", -2), ("- 2", -2)],
)
def test_a_cell_is_read_however_a_spreadsheet_writes_its_number(cell, strength):
    [entry] = from_text(f"Name\tStrength\nThug\t{cell}")
    assert (entry.sheet.strength, entry.unread) == (strength, ())


@pytest.mark.parametrize("cell", ["2.000", "2.5", "1 2", "2.5E+00"])
def test_a_doubtful_number_is_marked(cell):
    [entry] = from_text(f"Name\tStrength\nThug\t{cell}")
    assert (entry.sheet.strength, len(entry.unread)) == (0, 1)


@pytest.mark.parametrize("text", [TABLE, "Orc: furr\nUgluz\nmelee 3, zzz\n\n2 wolves\nOrc: furr"])
def test_a_reader_that_follows_typing_agrees_with_a_fresh_one(text):
    reader = LineReader()
    for at in range(len(text)):
        for typed in (text[:at], text[:at] + text[at + 1 :]):
            assert reader.read(typed) == from_text(typed)
