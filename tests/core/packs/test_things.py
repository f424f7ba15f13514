"""Things: typed, added, given, worn and used."""

import pytest

from rip_core.fight import Care
from rip_core.fight import commands as c
from rip_core.rules import Refusal, Thing, default_rules
from rip_core.rules.things import listed
from rip_core.saves import from_file, from_text, player_view, things_from_text, to_file, to_text
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, CY, ByTopic, Table, person


def things(text):
    found, marks = things_from_text(text)
    assert not marks
    return found


def friends(pack="", *gear, **table):
    """Ann with a pack and gear, her friend Bo, and the foe Cy."""
    ann = person(*gear, counters=things(pack))
    return Table(ann, person(side="party"), person("Axe"), **table)


def test_a_stat_line_reads_and_writes_things():
    line = "Ann: rope, 10 silver, 2 healing draughts"
    [entry] = from_text(line)
    assert [thing[:2] for thing in entry.sheet.counters] == [
        ("rope", 1), ("silver", 10), ("healing draughts", 2),
    ]  # fmt: skip
    assert (entry.marks, to_text(entry.sheet)) == ((), line)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ROPE; Silver: 10", "rope, 10 silver"),
        ("a torch and three candles", "torch, 3 candles"),
        ("rations x4, 2 healing potions", "4 rations, 2 healing draughts"),
        ("2 spare daggers, spare shield", "2 daggers, shield"),
        ("item: Maul's letter, counter fury 3", "Maul's letter, fury ×3"),
    ],
)
def test_things_are_read_however_they_are_typed(typed, meant):
    [entry] = from_text(f"Ann: {typed}")
    assert (listed(entry.sheet.counters), entry.marks) == (meant, ())
    assert from_text(to_text(entry.sheet))[0].sheet == entry.sheet


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [("10 silvr", "10 silver"), ("rpoe", "rope"), ("3 opals", "item: 3 opals"), ("arrows", "")],
)
def test_a_stat_line_marks_what_is_no_common_thing(typed, suggestion):
    [entry] = from_text(f"Ann: {typed}")
    assert (entry.sheet.counters, entry.unread) == ((), (typed,))
    assert entry.marks[0].suggestion == suggestion


def test_a_bare_list_takes_any_name_and_marks_typos():
    text = "1,200 gold\n- 2 long bows, key to room 12 (bent), helaing draught, 2d6 gems"
    found, marks = things_from_text(text)
    assert listed(found) == "1,200 gold, 2 long bows, key to room 12, helaing draught"
    assert (found[1].weapon, found[2].note) == (default_rules().weapon("Long bow"), "bent")
    assert [(text[m.start : m.end], m.suggestion) for m in marks] == [
        ("helaing draught", "healing draught"), ("2d6 gems", ""),
    ]  # fmt: skip


def test_things_that_are_alike_pile_up_and_others_stay_apart():
    table = friends("healing draught, antidote (nightshade)")
    table.do(c.AddThings(things("2 Healing Draughts, antidote (adder venom)"), ANN))
    assert listed(table[ANN].counters) == "3 healing draughts, antidote, antidote (2)"
    assert [thing.treats for thing in table[ANN].counters] == ["", "nightshade", "adder venom"]


def test_giving_moves_some_or_all_and_never_more():
    table = friends("10 silver, 10 mana")
    assert table.do(c.Give("silver", ANN, BO, 4)) == ["Ann gives Bo 4 silver."]
    assert table.do(c.Give("silver", ANN)) == ["Ann puts 6 silver in the party’s pack."]
    assert listed(table[ANN].counters) == "10 mana"
    for command in (c.Give("silver", BO, ANN, 5), c.Give("mana", ANN, BO), c.Give("rope", to=BO)):
        with pytest.raises(Refusal):
            table.do(command)


def test_herbs_given_to_the_party_dress_a_waiting_wound():
    table = Table(person(counters=things("4 herbs")), person(healing=1))
    table.wound(ANN, "left arm", "damaged")
    table.do(c.Tend((ANN,), Care(BO)))
    table.do(c.Give("herbs", ANN))
    assert (table.encounter.herbs, table.body().wounds[0].tended) == (3, True)


def test_gear_goes_between_pack_and_hand_and_follows_the_house_list():
    table = friends("long bow, plate", "Sword", "Chain", "Helmet")
    table.do(c.Equip("long bow", ANN))
    assert table.do(c.Equip("plate", ANN)) == ["Ann puts away the chain.", "Ann puts on the plate."]
    table.do(c.Stow("sword", ANN))
    rules = table.encounter.rules
    assert (table[ANN].in_hand(rules).name, table.acting) == ("Long bow", ANN)
    assert [piece.name for piece in table[ANN].sheet.armour] == ["Plate", "Helmet"]
    table.house(weapons=tuple(w._replace(small=w.name == "Sword") for w in rules.weapons))
    assert from_file(to_file(table.encounter)) == table.encounter
    table.do(c.Equip("sword", ANN))
    assert table[ANN].in_hand(rules).small


def hurt(table, who):
    if table.encounter.model == "rip":
        table.wound(who, "left arm", "crippled")
    elif table.encounter.model == "progressive":
        table.strike(who, "left arm", 30)
    else:
        table.injure(who, 8)


@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_draught_mends_with_no_mana_and_takes_the_turn(model):
    table = friends("2 healing draughts, 5 mana", model=model)
    hurt(table, BO)
    before = table.body(BO)
    table.run(c.UseThing("healing draught", (BO,)), ByTopic(mending=4))
    assert table.events[0].text == "Ann uses the healing draught."
    assert [event.tone for event in table.events if event.kind == "healing"] == ["good"]
    assert table.body(BO) != before
    assert (listed(table[ANN].counters), table.acting) == ("healing draught, 5 mana", BO)


def test_a_friend_uses_the_draught_of_one_who_is_down_and_a_foe_cannot():
    table = friends("healing draught")
    with pytest.raises(Refusal, match="Bo has no"):
        table.do(c.UseThing("healing draught", (ANN,), BO))
    table.do(c.SetState(ANN, "down"))
    hurt(table, ANN)
    with pytest.raises(Refusal, match="Cy has no"):
        table.do(c.UseThing("healing draught", (ANN,), CY))
    table.do(c.UseThing("healing draught", (ANN,), BO))
    assert (table.body().wounds[0].severity, table[ANN].counters) == ("damaged", ())


@pytest.mark.parametrize(
    ("typed", "treated"),
    [
        ("antidote", ["adder venom"]),
        ("antidote (Nightshade)", ["nightshade"]),
        ("kingsfoil (treats nightshade)", ["nightshade"]),
        ("antidote (hemlock)", []),
    ],
)
def test_an_antidote_treats_the_poison_that_it_names_or_else_the_worst(typed, treated):
    table = friends(typed)
    table.do(c.Afflict((ANN,), "disease", 6, "fever"))
    for name, rating in (("nightshade", 2), ("adder venom", 4)):
        table.do(c.Afflict((ANN,), "poison", 1, name), f"rating {rating}")
    table.do(c.UseThing(table[ANN].counters[0].name))
    assert [a.name for a in table.body().afflictions if a.shedding] == treated
    assert table[ANN].counters == ()


def test_players_see_the_party_s_packs_and_nothing_of_a_foe_s():
    table = friends("rope, 10 mana", herbs=3)
    table.do(c.AddThings((Thing("xyzzy", 2),), CY))
    table.do(c.AddThings((Thing("plugh", 2),), BO))
    table.do(c.SetFlag(BO, "hidden", True))
    table.do(c.SetTreasure((Thing("xyzzy", 1),)))
    view = player_view(table.encounter, table.log)
    assert [item.text for item in view.pack] == ["3 herbs"]
    assert [[item.text for item in row.pack] for row in view.rows] == [["rope"], []]
    assert "xyzzy" not in repr(view)
    assert "plugh" not in repr(view)


@pytest.mark.parametrize(("use", "target", "seen"), [("Dread", CY, True), ("Ward", BO, False)])
def test_using_a_thing_on_an_enemy_gives_away_the_unseen(use, target, seen):
    table = friends()
    table.do(c.AddThings((Thing("scroll", 1, use=use),), ANN))
    table.do(c.SetCondition((ANN,), "Unseen"))
    table.do(c.UseThing("scroll", (target,)))
    assert bool(table[ANN].conditions) != seen
