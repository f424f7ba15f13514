"""What the players are shown."""

import re

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter, sample
from rip_core.fight.commands import AddCreatures, RemoveCreature, SetFlag
from rip_core.saves import player_view, to_players_link
from rip_web.ui.looks import looks
from tests.web.screens.test_dialogs import SHAMAN, control, play
from tests.web.tab import Tab

BRANN, ISA, _, WREN = (creature.sheet for creature in sample().creatures[:4])


def after(*commands):
    encounter = new_encounter("Crypt", "rip")
    for command in commands:
        encounter, _ = apply(encounter, command, Answers())
    return encounter


def seen_looks(encounter):
    return [(row.emblem, row.colour) for row in player_view(encounter, (), looks).rows]


def test_the_players_see_the_looks_that_the_gm_does():
    assert seen_looks(sample())[:4] == [look[:2] for look in looks(sample().creatures).values()][:4]


def test_a_hidden_hero_takes_no_colour_from_the_others():
    both = AddCreatures(BRANN._replace(colour="moss")), AddCreatures(ISA)
    hidden = after(*both, SetFlag(1, "hidden", True))
    assert seen_looks(hidden) == seen_looks(after(*both, RemoveCreature(1))) == [("bow", "moss")]


def test_players_see_each_hero_with_the_figure_that_the_gm_sees():
    tab = Tab()
    tab.send("sample")
    page = tab.send("go?to=players").html
    assert all(f'"#body-{figure}"' in page for figure in ("mail", "light", "robed"))


def test_a_foes_emblem_does_not_tell_that_it_casts():
    encounter = after(AddCreatures(WREN._replace(side="foes")))
    assert looks(encounter.creatures)[1].emblem == "staff"
    assert seen_looks(encounter) == [("fighter", "")]


def test_one_share_dialog_leads_to_every_view_and_none_names_the_hidden():
    tab = play(f"run?is=SetFlag&who={SHAMAN}&flag=hidden&on=1", "show?dialog=share&kind=players")
    link = control(tab, "Link")["value"]
    window = next(c["data-url"] for c in tab.page.controls if c.get("data-browser") == "window")
    tv = Tab(tab.storage, at="#" + window.partition("#")[2])
    tab.press(next(c for c in tab.page.controls if c.get("data-do") == "lock"))
    for viewer in (tab, tv, Tab(at="#" + link.partition("#")[2])):
        assert "Goblin archer" in viewer.page.text
        assert "shaman" not in viewer.frame.html


def test_heroes_differ_in_colour_on_a_link_that_has_no_looks():
    html = Tab(at="#" + to_players_link(player_view(sample(), ()))).frame.html
    heroes = re.findall(r'class="emblem (\w+)', html.partition('aria-label="Turn order"')[2])[:4]
    assert len(set(heroes)) == 4
