"""A mob is one thing: who is in it, how it takes its turn, and how it is told of."""

from contextlib import suppress
from random import Random

import pytest

from rip_core import campaign as campaigns
from rip_core.campaign.commands import LeaveFight, NewFight, Prepare, Retire, StartFight
from rip_core.dice import Answers
from rip_core.fight import apply, find_foes, morale_due, said_once
from rip_core.fight import commands as c
from rip_core.fight.mobs import HALF_OUT, acting_together, mobs
from rip_core.messages import COMMON, combined, worded
from rip_core.messages.plurals import JOINED, PLURALS
from rip_core.rules import Refusal
from rip_core.rules.events import Event, Facts
from rip_core.saves import from_file, from_link, player_view, to_file, to_link
from rip_core.saves.campaigns import read_part, write_part
from rip_core.saves.text import dump, parse
from tests.core.playing import MODEL_IDS, random_command, random_dice
from tests.core.table import ANN, BO, ByTopic, Table, person
from tests.salt_road import salt_road

HERO = person("Sword", melee=2, side="party")
ORC = person("Axe", "Short bow", name="Orc", extra=True, melee=1)


def warband(count=8, before=0, model="rip"):
    """Ann, Bo and a mob of orcs, who come last unless they are put `before` someone."""
    table = Table(HERO, HERO, model=model)
    table.do(c.AddCreatures(ORC, count, before))
    return table, mobs(table.encounter.creatures)[0].members


def members(table):
    return [mob.members for mob in mobs(table.encounter.creatures)]


def told(table):
    return [event.text for event in said_once(table.events)]


@pytest.mark.parametrize(
    "edit", [{"notes": "Has the key"}, {"name": "Grishnak"}, {"strength": 2}, {"weapons": ()}]
)
@pytest.mark.parametrize("at", [0, 2])
def test_editing_a_member_leaves_the_mob_whole(edit, at):
    table, orcs = warband()
    table.do(c.EditCreature(orcs[at], table[orcs[at]].sheet._replace(**edit)))
    table.do(c.SetState(orcs[1], "down"))
    for encounter in (table.encounter, from_file(to_file(table.encounter))):
        assert mobs(encounter.creatures) == [("Orc", orcs)]
        assert not morale_due(encounter)
    assert from_link(to_link(table.encounter)) == table.encounter


def test_a_member_who_changes_sides_leaves():
    table, orcs = warband(3)
    table.do(c.EditCreature(orcs[1], table[orcs[1]].sheet._replace(side="party")))
    assert members(table) == [(orcs[0], orcs[2])]


def test_a_mob_outlasts_a_hero_in_its_midst_a_restart_and_another_model():
    table, orcs = warband(4)
    for command in (c.Reorder(ANN, 3), c.NextTurn(), c.Restart(), c.SetModel("basic")):
        table.do(command)
        assert members(table) == [orcs]


def test_newcomers_join_their_like_beside_them_unless_all_of_those_are_out():
    table, orcs = warband(2)
    table.do(c.EditCreature(orcs[1], table[orcs[1]].sheet._replace(notes="Limps")))
    table.do(c.AddCreatures(ORC))
    assert members(table) == [(3, 4, 5)]
    table.do(c.Rout((3, 4, 5)))
    table.do(c.AddGroups((c.Group(ORC, 2), c.Group(ORC._replace(name="Wolf")))))
    table.do(c.CopyCreature("Wolf"))
    assert members(table) == [(3, 4, 5), (6, 7), (8, 9)]
    assert not morale_due(table.encounter)


def test_neighbours_are_a_mob_only_when_the_gm_makes_them_one():
    table, orcs = warband(2)
    table.do(c.AddCreatures(ORC, 2, ANN))
    table.do(c.SideFirst("party"))
    assert members(table) == [(5, 6), orcs]
    assert from_file(to_file(table.encounter)) == table.encounter
    table.do(c.FormMob((5, *orcs)))
    assert (members(table), table.order) == ([(5, *orcs)], [ANN, BO, 5, *orcs, 6])
    assert told(table) == ["3 orcs form a mob."]
    for few in ((5,), (5, ANN)):
        with pytest.raises(Refusal, match="two or more creatures of one side"):
            table.do(c.FormMob(few))


def test_one_who_is_put_back_returns_to_the_mob_s_place():
    table, orcs = warband(3)
    table.do(c.Reorder(orcs[0], 1))
    assert members(table) == [orcs[1:]]
    table.do(c.SetFlag(orcs[0], "alone", on=False))
    assert table.order == [ANN, BO, *orcs[1:], orcs[0]] == [ANN, *table.encounter.waiting]


def test_a_file_with_no_list_of_mobs_has_alike_neighbours_as_its_mobs():
    table, orcs = warband(5)
    table.do(c.SetFlag(orcs[1], "alone", on=True))
    table.do(c.Reorder(BO, 4))
    data = parse(to_file(table.encounter))
    del data["encounter"]["mobs"]
    table.encounter = from_file(dump(data))
    assert members(table) == [(orcs[0], orcs[2]), orcs[3:]]
    table.do(c.SetFlag(orcs[1], "alone", on=False))
    assert members(table) == [orcs[:3], orcs[3:]]


@pytest.mark.parametrize("listed", [[0] * 9, [99], ["orcs"], 3])
def test_a_bad_list_of_mobs_is_refused(listed):
    data = parse(to_file(warband(2)[0].encounter))
    data["encounter"]["mobs"] = listed
    with pytest.raises(Refusal, match="mob"):
        from_file(dump(data))


def test_a_prepared_fight_keeps_its_mobs_and_in_an_old_one_a_hero_parts_them():
    campaign = salt_road("c")
    hero = campaign.party[0].id
    for command in (
        NewFight("ford", "The ford"),
        Prepare("ford", c.AddCreatures(ORC, 4)),
        Prepare("ford", c.Reorder(hero, len(campaign.party) + 1)),
    ):
        campaign, _ = campaigns.apply(campaign, command, Answers())
    fight = campaign.scene("ford")
    data = write_part(fight)
    assert read_part(data, type(fight)) == fight
    del data["foes"]["mobs"]
    for prepared, sizes in ((fight, [4]), (read_part(data, type(fight)), [2, 2])):
        playing, _ = campaigns.apply(
            campaign._replace(scenes=(prepared,)), StartFight("ford"), Answers()
        )
        assert [len(mob.members) for mob in mobs(playing.table.creatures)] == sizes


def test_no_id_is_given_out_twice_in_a_campaign():
    rng, campaign, seen = Random(1), salt_road("c"), set()
    for _ in range(400):
        here = {creature.id for creature in campaign.table.creatures}
        seen |= here | {creature.mob for creature in campaign.table.creatures}
        fight = rng.choice(campaign.fights).id
        between = (
            StartFight(fight),
            LeaveFight(),
            Retire(max(here, default=1)),
            Prepare(fight, c.AddCreatures(ORC, 2)),
            c.AddCreatures(HERO._replace(name="Squire")),
            c.RemoveCreature(max(here, default=1)),
            c.Restart(as_set_up=True),
        )
        command = rng.choice(between) if rng.random() < 0.6 else random_command(campaign.table, rng)
        with suppress(Refusal):
            campaign, _ = campaigns.apply(campaign, command, random_dice(rng))
        assert seen.isdisjoint({creature.id for creature in campaign.table.creatures} - here)
    assert len(seen) > 100


def test_only_a_fallen_leader_of_its_own_side_shakes_a_mob():
    table, _ = warband(4)
    table.do(c.AddCreatures(person(name="Captain")))
    table.do(c.SetState(ANN, "down"))
    assert not morale_due(table.encounter)
    table.do(c.SetState("Captain", "down"))
    assert [call.cause for call in morale_due(table.encounter)] == [table["Captain"].id]


def test_the_member_in_the_best_state_rolls_morale():
    table, orcs = warband(3)
    table.do(c.SetCondition((orcs[0], orcs[2]), "Dazed"))
    assert table.asks(c.Morale(orcs[0])).who == orcs[1]
    assert table.step(c.Morale(orcs[0])) == 0


def test_a_mindless_member_neither_steadies_its_mob_nor_flees_with_it():
    table, orcs = warband(4)
    sheet = table[orcs[0]].sheet
    table.do(c.EditCreature(orcs[0], sheet._replace(traits=sheet.traits._replace(mindless=True))))
    table.do(c.Rout(orcs[2:]))
    assert morale_due(table.encounter)
    table.do(c.Morale(orcs[0]), 1)
    assert [table.state(who) for who in orcs[:2]] == ["standing", "fled"]


@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_mob_that_is_surprised_on_its_turn_loses_that_turn_and_no_other(model):
    table, orcs = warband(model=model)
    for command in (c.NextTurn(), c.NextTurn(), c.SetCondition(orcs, "Surprised")):
        table.do(command)
    assert told(table) == [
        "8 orcs are Surprised.",
        "8 orcs were Surprised, and did not act in round 1.",
    ]
    table.do(c.PassTurns((ANN, BO)))
    [mob] = mobs(table.encounter.creatures)
    assert (table.encounter.round, acting_together(table.encounter, mob)) == (2, orcs)
    assert not any(creature.conditions for creature in table.encounter.creatures)


@pytest.mark.parametrize("begun", [False, True])
def test_a_condition_laid_on_a_mob_on_its_turn_ends_for_all_in_one_round(begun):
    table, orcs = warband(4, before=ANN)
    if begun:
        table.do(c.PassTurns((*orcs, ANN, BO)))
    table.do(c.SetCondition(orcs, "Dazed", 1))
    table.do(c.SetCondition(orcs, "Held"))
    table.do(c.PassTurns(orcs))  # nobody tries to break free yet
    assert len({table[who].conditions for who in orcs}) == 1
    table.run(c.PassTurns((ANN, BO)), ByTopic(shake_off=1))
    table.run(c.PassTurns(orcs), ByTopic(shake_off=1))
    assert "4 orcs are no longer Dazed." in told(table)


@pytest.mark.parametrize("closed", [False, True])
def test_surprised_heroes_at_the_head_of_the_order_defend_against_no_ambusher(closed):
    table, orcs = warband(3)
    table.do(c.SetCondition((ANN, BO), "Surprised"))
    table.log.clear()
    dice = {"attack": 6, "place": "torso", "wound": "no wound"}  # and no die for a defence
    for command in [c.Volley(orcs, (ANN,))] if closed else [c.Attack(ANN)] * 3:
        table.run(command, ByTopic(**dice))
    assert [event.who[1] for event in table.log if event.kind == "hit"] == list(orcs)
    assert (table.encounter.round, table.acting, table[BO].conditions) == (2, ANN, ())


@pytest.mark.parametrize(
    ("action", "sentence"),
    [
        (c.Hold(), "8 orcs hold."),
        (c.Move(), "8 orcs move."),
        (c.Draw(1), "8 orcs switch to Short bow."),
        (c.Postpone("Ann"), "8 orcs will go after Ann."),
        (c.Begin("digging"), "8 orcs start digging."),
        (c.NextTurn(), "8 orcs end their turn."),
    ],
)
def test_what_a_mob_does_is_said_once_and_players_count_only_those_in_sight(action, sentence):
    table, orcs = warband(before=ANN)
    table.do(c.SetFlags((orcs[0], orcs[4]), "hidden", on=True))
    table.do(c.Together(orcs, action))
    assert (told(table), table.acting) == ([sentence], ANN)
    view = player_view(table.encounter, table.events)
    known = [] if isinstance(action, c.Begin) else [sentence.replace("8", "6")]
    assert [line.text for line in view.log] == known
    assert [row.mob for row in view.rows if row.side == "foes"] == [1] * 6


def test_news_is_joined_only_where_each_creature_s_own_story_keeps_its_order():
    def news(who, outcome):
        facts = Facts(f"Orc {who}", name="Held")
        return worded(
            Event("", 0, who=(who,), kind="condition", outcome=outcome, facts=facts), COMMON
        )

    def joined(*events):
        return [event.text for event in said_once(events)]

    assert joined(news(1, "ended"), news(2, "stays"), news(2, "ended")) == [
        "Orc 2 is still Held.",
        "2 orcs are no longer Held.",
    ]
    assert joined(news(1, "set"), news(1, "ended"), news(2, "ended"), news(2, "set")) == [
        "Orc 1 is Held.",
        "2 orcs are no longer Held.",
        "Orc 2 is Held.",
    ]
    assert len(joined(news(1, "set"), news(1, "set"))) == 2


def test_the_tests_of_heroes_and_of_a_mob_are_summed_up():
    table, orcs = warband(4)
    table.do(c.GroupTest((ANN, BO, *orcs), "will"), 6, 6, 6, 1, 6, 1)
    assert told(table) == ["Ann, Bo and 2 orcs pass the will test.", "2 orcs fail the will test."]


def test_each_plural_has_the_blanks_of_its_singular():
    facts = Facts("<who>", "<other>", name="<name>", level=77)
    singulars = combined(COMMON, JOINED)
    for kind, outcomes in PLURALS.items():
        for outcome in outcomes:
            event = Event("", 0, kind=kind, outcome=outcome, facts=facts)
            one, several = worded(event, singulars).text, worded(event, PLURALS).text
            for blank in ("<who>", "<other>", "<name>", "77"):
                assert (blank in one) == (blank in several), (kind, outcome)


def test_each_draws_or_loads_its_own_weapon_of_that_name_or_keeps_its_turn():
    table, orcs = warband(3, before=ANN)
    axe, bow = ORC.weapons
    for who, weapons in ((orcs[1], (axe,)), (orcs[2], (axe, axe._replace(name="Pick"), bow))):
        table.do(c.EditCreature(who, table[who].sheet._replace(weapons=weapons)))
    table.do(c.Together(orcs, c.Draw(1)))
    assert ([table[who].weapon for who in orcs], table.acting) == ([1, 0, 2], orcs[1])


def test_one_who_has_lost_its_action_stays_with_a_mob_that_changes_its_place():
    table, orcs = warband(3, before=ANN)
    table.do(c.SetFlag(orcs[1], "loses_action", on=True))
    table.do(c.Together(orcs, c.Hold()))
    table.do(c.NextTurn())
    table.do(c.StepInTogether(orcs))
    assert (table.order[0], set(table.order[1:4]), table.acting) == (ANN, set(orcs), orcs[0])
    table.do(c.SetFlag(orcs[2], "loses_action", on=True))
    table.do(c.Together(orcs, c.Postpone(BO)))
    assert table.order[:2] == [ANN, BO]


def test_a_member_who_went_later_by_itself_keeps_its_turn_for_then():
    table, orcs = warband(3, before=ANN)
    table.do(c.Postpone(ANN))
    [mob] = mobs(table.encounter.creatures)
    assert (set(mob.members), acting_together(table.encounter, mob)) == (set(orcs), orcs[1:])


class SameDice(Answers):
    """Gives the dice of an earlier command again, checking that each goes to the same roll."""

    def __init__(self, asked):
        super().__init__()
        self.left = asked

    def _answer(self, question):
        earlier, rolled = self.left.pop(0)
        assert (earlier.topic, earlier.who, earlier.throw) == (
            question.topic,
            question.who,
            question.throw,
        )
        return rolled


def play(table, command, dice):
    with suppress(Refusal):
        table.run(command, dice)


def trouble(table, orcs, rng):
    """Something that makes the members differ, or the fight go on."""
    some, one = tuple(rng.sample(orcs, rng.randint(1, len(orcs)))), rng.choice(orcs)
    name = rng.choice([kind.name for kind in table.encounter.rules.condition_list])
    return rng.choice(
        (
            c.SetCondition(some, name, rng.choice((None, 1, 2)), secret=rng.random() < 0.3),
            c.SetCondition((ANN, BO), "Surprised"),
            c.SetFlag(one, rng.choice(("hidden", "loses_action")), on=True),
            c.EditCreature(one, table[one].sheet._replace(notes="Has the key")),
            c.Attack(one, ANN, free=True),
            c.Attack(one, BO, free=True),
            c.NextTurn(),
        )
    )


def one_member_s_part(table, closed):
    """The command that a GM gives the acting member, in place of the closed mob's."""
    member, rules = table[table.acting], table.encounter.rules
    if not isinstance(closed, c.Volley):
        return closed.action
    status, weapon = table.encounter.status_of(member), member.in_hand(rules)
    if status.warning or status.arms <= weapon.two_hands:
        return c.NextTurn()
    return c.Load() if weapon.name in member.unloaded else c.Attack(closed.targets[0])


def play_one_by_one(table, closed, dice):
    members = closed.attackers if isinstance(closed, c.Volley) else closed.who
    left, started = set(members), table.encounter.round
    while table.acting in left and table.encounter.round == started:
        if isinstance(closed, c.Volley) and not table.encounter.status(closed.targets[0]).able:
            return
        left.remove(table.acting)
        table.run(one_member_s_part(table, closed), SameDice(dice))


def story(events):
    passing = (("turn", "ended"), ("turn", "no attack"))
    return [event.text for event in events if (event.kind, event.outcome) not in passing]


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_closed_mob_gives_what_its_members_give_one_by_one_with_the_same_dice(model):
    compared = set()
    for seed in range(40):
        rng = Random(seed)
        table, orcs = warband(5, rng.choice((0, ANN, BO)), model)
        table.do(c.SetFlags((ANN, BO), "own_dice", on=False))
        for _ in range(30):
            play(table, trouble(table, orcs, rng), random_dice(rng))
            before, [mob] = table.encounter, mobs(table.encounter.creatures)
            due = acting_together(before, mob)
            heroes = [who for who in (ANN, BO) if before.status(who).able]
            if not (due and heroes):
                play(table, c.NextTurn(), random_dice(rng))
                continue
            actions = [c.Hold(), c.Move(), c.NextTurn(), c.Cast("Hex"), c.Postpone(heroes[0])]
            if not any(table[who].weapon for who in due):
                actions.append(c.Draw(1))
            if all(table[who].unloaded for who in due):
                actions.append(c.Load(1))
            choices = [c.Together(due, action) for action in actions]
            closed = rng.choice(choices + [c.Volley(due, (rng.choice(heroes),))] * 4)
            dice = random_dice(rng)
            after, events = apply(before, closed, dice)
            postponed = sum(event.outcome == "postponed" for event in events)
            if 0 < postponed < len(due):  # those who lost their turn move only with a closed mob
                continue
            table.log, left = [], list(dice.asked)
            play_one_by_one(table, closed, left)
            assert (story(table.log), left) == (story(events), []), (seed, closed)
            assert table.encounter == after, (seed, closed)
            compared.add(type(getattr(closed, "action", closed)))
    assert len(compared) == 8


def squires_in_a_fight():
    """A campaign's fight, with Ann, Bo, and a mob of six squires who travel with them."""
    state = campaigns.new_campaign("c1", "The North", party=[person(name="Ann"), person(name="Bo")])
    squires = c.AddCreatures(ORC._replace(name="Squire", side="party"), 6)
    return played(state, squires, StartFight(), c.AddCreatures(ORC))


def played(state, *commands):
    for command in commands:
        state, _ = campaigns.apply(state, command, random_dice(Random(1)))
    return state


def test_a_mob_starts_a_campaigns_next_fight_at_its_present_strength_and_can_waver_again():
    deaths = [c.SetState(f"Squire {number}", "dead") for number in (1, 2, 3)]
    hold = c.Morale("Squire 6", waive=True)
    state = played(squires_in_a_fight(), *deaths, hold, c.SetState("Ann", "down"), hold)
    state = played(state, LeaveFight(), c.SetState("Ann", "standing"), StartFight())
    state = played(state, c.SetState("Squire 4", "down"))
    assert morale_due(state.table) == []
    state = played(state, c.SetState("Squire 5", "down"), c.SetState("Ann", "down"))
    assert [call.cause for call in morale_due(state.table)] == [HALF_OUT, ANN]


def test_foes_kept_for_the_next_fight_can_waver_again_but_not_for_the_dead():
    table, orcs = warband(4)
    table.do(c.AddCreatures(person(name="Chief", side="foes")))
    for who in ("Chief", *orcs[:2]):
        table.run(c.SetState(who, "dead"), random_dice(Random(1)))
    table.do(c.Morale(orcs[3], waive=True))
    state = campaigns.campaign_from(table.encounter, "c1")
    state = played(state, LeaveFight(pursuers=("Chief", *orcs)), StartFight())
    assert morale_due(state.table) == []
    state = played(state, c.SetState(orcs[2], "down"))
    assert [call.cause for call in morale_due(state.table)] == [HALF_OUT]


@pytest.mark.parametrize("prepared", [True, False])
def test_a_merge_keeps_both_of_two_copies_that_differ_only_in_their_mobs(prepared):
    def command(given):
        return Prepare("f1", given) if prepared else given

    foes = [command(c.AddCreatures(person(name=name, side="foes"))) for name in "XYZ"]
    state = campaigns.new_campaign("c1", "The North", party=[person(name="Ann")])
    state = campaigns.stamped(played(state, NewFight("f1", "Ford"), StartFight(), *foes))
    phone, laptop = (
        campaigns.stamped(played(state, command(c.FormMob(who))))
        for who in (("X", "Y"), ("Y", "Z"))
    )
    merged = campaigns.merge(phone, laptop).campaign
    assert (len(merged.fights), len(merged.set_aside)) == ((2, 0) if prepared else (1, 1))


def test_surprise_at_the_head_of_the_order_is_not_told_as_the_loss_of_the_next_round():
    table, orcs = warband(4, before=ANN)
    for command in (c.SetCondition(orcs, "Surprised"), c.NextTurn(), c.NextTurn()):
        table.do(command)
    assert (table.encounter.round, table.acting) == (2, orcs[0])
    sentence = "4 orcs were Surprised, and did not act in round 1."
    assert told(table) == ["Bo’s turn ends.", sentence]
    assert player_view(table.encounter, table.log).log[0].text == sentence


@pytest.mark.parametrize("model", MODEL_IDS)
@pytest.mark.parametrize("foe", ["Reed stalker", "Dragonet", "Soldier"])
def test_a_mobs_power_gives_what_its_members_give_one_by_one(model, foe):
    table = Table(HERO, HERO, HERO, model=model)
    table.do(c.AddCreatures(find_foes(foe)[0].sheet, 3, ANN))
    start, (first, *others) = table.encounter, members(table)[0]
    table.run(c.UsePower((1, 2, 3), others=tuple(others)), dice := random_dice(Random(foe)))
    uses = [event for event in table.events if event.outcome == "used"]
    assert [use.who[0] for use in uses] == [first, *others]
    one_by_one = start
    for use in uses:
        blows = (e for e in table.events if e.kind in ("hit", "power") and e.who[1:] == use.who)
        targets = tuple(dict.fromkeys(blow.who[0] for blow in blows))
        assert 1 <= len(targets) <= table[first].sheet.powers[0].targets
        one_by_one, _ = apply(one_by_one, c.UsePower(targets), Answers(dice.used))
    assert one_by_one == table.encounter


def test_a_member_whose_power_is_not_ready_keeps_its_turn():
    table = Table(HERO, HERO)
    table.do(c.AddCreatures(find_foes("Reed stalker")[0].sheet, 3, ANN))
    first, second, third = members(table)[0]
    table.run(c.UsePower((ANN,), user=second, free=True), ByTopic(defence=6))
    table.run(c.UsePower((ANN, BO), others=(second, third)), ByTopic(defence=6))
    dodges = [event.who for event in table.events if event.outcome == "dodged"]
    assert (dodges, table.acting) == ([(ANN, first), (BO, third)], second)
