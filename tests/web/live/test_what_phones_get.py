"""What a phone is told during several attacks, and that it is never told a secret."""

import re
from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign.commands import StartFight
from rip_core.fight import commands, find_foes, ready_foes
from rip_core.fight.commands import (
    AddCreatures,
    AttackAll,
    Cast,
    Counterspell,
    EditCreature,
    GiveTurn,
    GroupTest,
    SetCondition,
    SetFlag,
    Volley,
)
from rip_core.rules import Refusal, Skill
from rip_core.rules.traits import Traits
from tests.core.playing import MODEL_IDS
from tests.core.views.marked import MARKER, SECRET_MANA, SECRET_SPELL, marked_command
from tests.web.live.phones import marked_table
from tests.web.live.test_host import answer, live, run
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA

PLAIN_TO_SEE = ("size", "fast", "flying")
# The zones, the targets and the dock.
PLAYING = re.compile(
    r'id="turn".*?id="in-sight"|class="dock asking live-question.*?</section>', re.DOTALL
)


def words(html):
    return re.sub(r"<[^>]*>", "", html)


def test_several_attacks_say_which_this_is_and_how_the_last_went_and_take_one_tap_each():
    tab = live()
    phone = tab.join("a", "Brann")
    run(tab, AddCreatures(find_foes("Brown bear")[0].sheet))
    run(tab, AttackAll((BRANN,), tab.session.encounter.last_id, dice=10))
    assert ("Attack 1 of 2" in phone.text, "So far" in phone.html) == (True, False)
    six = phone.token(6)
    phone.offer(six).offer(six)
    assert "Attack 2 of 2" in phone.text
    assert "Brann parries Brown bear’s claw" in phone.text


def test_a_player_sees_their_outcome_while_the_volley_waits_for_another():
    tab = live()
    brann, isa = tab.join("a", "Brann"), tab.join("b", "Isa")
    run(tab, Volley((GOBLIN, GOBLIN + 1), (BRANN, ISA), dice=10))
    brann.tap("Dodge", 6)
    assert ("Brann dodges Goblin 1" in brann.text, "Attack 2 of 2" in isa.text) == (True, True)


def test_a_hidden_member_of_a_volley_is_neither_counted_nor_told():
    tab = live()
    phone = tab.join("a", "Brann")
    run(tab, SetFlag(GOBLIN, "hidden", on=True))
    run(tab, Volley((GOBLIN, GOBLIN + 1, GOBLIN + 2), (BRANN,), dice=10))
    while not phone.token("Dodge"):
        answer(tab, 6)
    assert "Goblin 1 attacks you" in phone.text  # which the GM knows as Goblin 2
    assert ("Attack 1 of 2" in phone.text, "So far" in phone.html) == (True, False)


def with_other_figures(sheet):
    """The same foe to look at. Its size, speed and flight are plain to see, and nothing else is."""
    unseen = Traits(
        half_damage=True, tough=3, weak_spot="head", bloodless=True, no_vitals=True, mindless=True,
        regenerates=True, sees_in_the_dark=True, immune=("fire",), vulnerable=("pierce",),
    )  # fmt: skip
    traits = unseen._replace(**{name: getattr(sheet.traits, name) for name in PLAIN_TO_SEE})
    knight = find_foes("Knight")[0].sheet
    gear = {name: getattr(knight, name) for name in ("skills", "weapons", "armour", "shield")}
    return sheet._replace(traits=traits, strength=4, constitution=4, spells=("Sleep",), **gear)


@pytest.mark.parametrize(
    ("model", "spell", "taps"),
    [
        ("rip", "", ["Aim", "Anywhere", 6, "Left arm"]),
        ("basic", "", [6]),
        ("standard", "", [6]),
        ("progressive", "", ["Aim", "Anywhere", 6, "Left arm"]),
        ("rip", "Sleep", []),
        ("rip", "Fire bolt", [6]),
    ],
)
def test_a_foes_figures_change_nothing_on_a_phone(model, spell, taps):
    tab = live(f"sample?model={model}")
    party = [one for one in tab.session.table.creatures if one.sheet.side == "party"]
    hero, ogre = party[-1 if spell else 0], find_foes("Ogre")[0].sheet
    phone = tab.join("a", hero.name)
    run(tab, AddCreatures(ogre))
    foe = tab.session.table.last_id
    casting = [Cast(spell, instant=True, who=hero.id)] * bool(spell)
    for command in (SetCondition((foe,), "helpless"), *casting, GiveTurn(hero.id)):
        run(tab, command)
    for label in ("Ogre", *taps):
        before = phone.tap(label).text
        run(tab, EditCreature(foe, with_other_figures(ogre)))
        assert phone.text == before
        run(tab, EditCreature(foe, ogre))


@pytest.mark.parametrize("kind", ["test", "group", "counter", "own counter"])
def test_an_opposed_die_tells_nothing_of_the_foe_its_spell_or_a_secret_condition(kind):
    tab = marked_table(in_sight=[find_foes("Ogre")[0].sheet])
    run(tab, StartFight("f1"))
    table = tab.session.table
    hero, foe = table.creature("Wren"), table.creature("Ogre")
    run(tab, EditCreature(hero.id, hero.sheet._replace(skills=(Skill("elemental", 3),))))
    run(tab, Cast(SECRET_SPELL, 3, who=foe.id))
    phone = tab.join("a", "Wren")
    opposed = {
        "test": commands.Test(hero.id, "agility", against=foe.id, against_name=MARKER),
        "group": GroupTest((BRANN, hero.id), "agility", against=foe.id, against_name=MARKER),
        "counter": Counterspell(hero.id, foe.id),
    }
    secrets = (
        EditCreature(foe.id, foe.sheet._replace(skills=(Skill(MARKER, 4), Skill("magic", 4)))),
        SetCondition((hero.id,), f"{MARKER} Dazed", secret=True),
        SetCondition((foe.id,), f"{MARKER} Dazed", secret=True),
        *[Cast("Fire bolt", 3, who=foe.id)] * ("counter" in kind),
    )
    docks, dice = set(), set()
    for change in ([], *([each] for each in secrets)):
        for command in change:
            run(tab, command)
        if kind in opposed:
            run(tab, opposed[kind])
        else:
            phone.tap("Counter")
        assert (bool(phone.token(6)), MARKER in phone.html.lower()) == (True, False)
        docks.add(re.sub(r'data-[a-z]+="\w{20}"', "", PLAYING.findall(phone.html)[-1]))
        phone.tap(2)
        if tab.session.game.pending:
            tab.send("roll-all")
        rolls = (roll for event in tab.session.game.last_events for roll in event.rolls)
        [own] = [roll for roll in rolls if roll.who == hero.id]
        assert (own.apparent or own.value) == 2
        dice.add(own.dice)
        tab.send("undo")
    assert (len(docks), len(dice) > 2) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_no_marker_is_sent_to_any_phone_in_random_play(model):
    rng = Random(model)
    tab = marked_table(model, rng.sample(ready_foes(), 3), rng.sample(ready_foes(), 2))
    heroes = tab.session.campaign.party[:2]
    phones = [tab.join(hero.name, hero.name) for hero in heroes]
    tab.join("tv", "Just watch")
    run(tab, SetFlag(heroes[0].id, "hidden", on=True))
    game, sent, acted = tab.session.game, set(), 0
    for _ in range(90):
        phone = rng.choice(phones)
        tokens = re.findall(r'data-do="(\w+)"', "".join(PLAYING.findall(phone.html)))
        if tokens and rng.random() < 0.8:
            revision = game.revision
            assert phone.offer(rng.choice(tokens + tokens[-1:] * len(tokens))).told is None
            acted += game.revision != revision
        elif game.pending:
            tab.send(rng.choice(("roll-all",) * 4 + ("cancel",)))
        else:
            hero, other = rng.choice(heroes).id, rng.choice(tab.session.table.creatures).id
            opposed = commands.Test(hero, "will", against=other, against_name=MARKER)
            own = rng.choice((GiveTurn(hero), GiveTurn(hero), opposed, Counterspell(hero, other)))
            with suppress(Refusal):
                run(tab, own if rng.random() < 0.3 else marked_command(tab.session.campaign, rng))
        sent.update(tab.views.values())
    assert any(MARKER in event.text.lower() for event in game.events())
    assert (len(sent) > 10, acted > 0) == (True, True)
    assert [
        html for html in sent if MARKER in html.lower() or str(SECRET_MANA) in words(html)
    ] == []
