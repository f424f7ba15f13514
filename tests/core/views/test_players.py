import pytest

from rip_core.fight.commands import (
    Afflict,
    Attack,
    Cast,
    EditCreature,
    EndFight,
    GiveTurn,
    NextTurn,
    RemoveCreature,
    SetAffliction,
    SetFlag,
    SetInjury,
    SetSoul,
    SetState,
    SetWound,
)
from rip_core.rules.events import Event, Shown
from rip_core.saves import from_link, player_view, to_players_link
from tests.core.playing import MODEL_IDS
from tests.core.saves.fights import random_play
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person


def four(**options):
    return Table(*[person("Sword", melee=2)] * 4, **options)


def seen(table):
    return player_view(table.encounter, table.log)


def markers(table):
    rows = seen(table).rows
    return [row.name for row in rows if row.acting], [row.name for row in rows if row.next]


def test_a_hidden_creature_is_never_named_or_marked():
    table = four()
    table.do(SetFlag(BO, "hidden", True))
    shown = []
    for _ in range(5):
        shown.append(markers(table))
        assert "Bo" not in repr(seen(table))
        table.do(NextTurn())
    assert shown == [
        (["Ann"], ["Cy"]),
        (["Cy"], ["Di"]),
        (["Cy"], ["Di"]),
        (["Di"], ["Ann"]),
        (["Ann"], ["Cy"]),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
@pytest.mark.parametrize("hidden", [(ANN,), (BO,), (DI,), (ANN, DI), (CY, DI)])
def test_players_see_the_fight_that_has_no_hidden_creature(model, hidden):
    real, without = four(model=model), four(model=model)
    for who in hidden:
        real.do(SetFlag(who, "hidden", True))
        without.do(RemoveCreature(who))
    for turn in range(40):
        while real.acting in hidden:
            assert seen(real) == seen(without)
            real.do(NextTurn())
        assert seen(real) == seen(without)
        for table in (real, without):
            table.do(Cast("Doom", turns=1) if turn % 3 == 1 else NextTurn())
    assert seen(real).round > 10


def test_giving_a_hidden_creature_the_turn_shows_nothing():
    table = four()
    table.do(SetFlag(CY, "hidden", True))
    before = seen(table)
    table.do(GiveTurn(CY))
    assert seen(table) == before


def test_a_ruling_due_as_the_round_ends_is_not_foretold():
    table = four(dying_minutes=1)
    table.do(SetFlag(DI, "hidden", True))
    table.wound(ANN, "head", "disabled")
    while (table.encounter.round, table.acting) != (15, DI):
        table.run(NextTurn(), ByTopic())
    assert table.asks(NextTurn()).topic.id == "fate"
    view = seen(table)
    assert (view.round, view.rows[0].state, markers(table)) == (16, "dying", (["Bo"], ["Cy"]))


def test_next_passes_over_those_who_cannot_act():
    table = four()
    table.do(SetState(BO, "down"))
    table.do(SetFlag(CY, "loses_action", True))
    assert markers(table) == (["Ann"], ["Di"])
    table.do(EndFight())
    assert markers(table) == ([], [])


def test_hiding_a_creature_takes_its_past_out_of_the_log_for_good():
    table = four()
    table.do(Attack(BO), 1)
    assert "Bo" in seen(table).log[0].text
    table.do(SetFlag(BO, "hidden", True))
    assert seen(table).log == ()
    table.do(RemoveCreature(BO))
    assert seen(table).log == ()


def test_a_hidden_creatures_roll_stays_out_of_an_open_line():
    table = four()
    table.do(SetFlag(BO, "hidden", True))
    rolls = (Shown("Binding", 5, who=BO, open=True), Shown("Constitution", 4, who=ANN, open=True))
    bound = Event("Ann’s leg is bound.", 0, public=True, who=(ANN,), rolls=rolls)
    assert player_view(table.encounter, [bound]).log[0].rolls == (("Constitution", 4),)


def test_the_party_gets_details_and_anyone_else_words():
    table = four()
    for who in (ANN, BO):
        table.do(SetWound(who, 0, "left leg", "crippled", bleeding=2))
    ann, bo, *_ = seen(table).rows
    assert ("Bleeding 2", "blood") in ann.tags
    assert ann.figure == (("left leg", "crippled"),)
    assert ann.penalties == ("Wounded: −1 die to attack",)
    assert [text for text, _ in bo.tags] == ["Badly hurt, limping, bleeding"]
    assert bo.figure == bo.penalties == ()


def test_a_foes_spell_is_not_named_on_its_row():
    table = four()
    table.do(NextTurn())
    table.do(Cast("Doom", turns=3))
    assert seen(table).rows[1].tags == (("Casting", ""),)


def poisoned(*poisons):
    table = four()
    for name, rating in poisons:
        table.do(Afflict((ANN, BO), "poison", 1, name), *[f"rating {rating}"] * 2)
    return table


def test_a_poison_is_only_unwell_until_diagnosed():
    table = poisoned(("nightshade", 4))
    assert seen(table) == seen(poisoned(("adder venom", 3), ("hemlock", 1)))
    ann = seen(table).rows[0]
    assert (ann.tags, ann.penalties) == ((("Unwell", "warning"),), ("Unwell: −1 die",))
    table.do(SetAffliction(ANN, 1, 4, 1, diagnosed=True))
    ann = seen(table).rows[0]
    assert (ann.tags, ann.penalties) == ((("Nightshade 4", "poison"),), ("Nightshade: −1 die",))


def test_the_soul_leaves_no_trace():
    views = []
    for roll in (1, 6):
        table = four()
        table.do(SetState(ANN, "dead"), roll)
        table.do(NextTurn())
        views.append(seen(table))
    table.do(SetSoul(ANN, "gone"))
    assert views[0] == views[1] == seen(table)


def test_notes_and_a_foes_figures_leave_no_trace():
    table = four(model="basic")
    table.do(SetInjury(BO, "vitality", 6))
    before = seen(table)
    table.do(SetInjury(BO, "vitality", 9))
    sheet = person("Axe", "Plate", name="Bo", melee=5, vitality=30, notes="The traitor")
    table.do(EditCreature(BO, sheet))
    table.do(EditCreature(ANN, table.encounter.creature(ANN).sheet._replace(notes="Cursed")))
    assert seen(table) == before


def test_open_rolls_show_and_overrides_do_not():
    table = four()
    table.do(Attack(BO), 2)
    table.do(Attack(ANN), "miss")
    overruled, rolled = seen(table).log
    assert (overruled.rolls, rolled.rolls) == ((), (("Attack", 2),))


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_in_random_play_secrets_change_nothing_and_the_view_survives_its_link(model):
    log = []
    for encounter, events, *_ in random_play(11, model, 150):
        log += events
        view = player_view(encounter, log)
        assert from_link(to_players_link(view)) == view
        hidden = {one.id for one in encounter.creatures if one.hidden}
        creatures = tuple(
            one._replace(
                sheet=one.sheet._replace(notes="secret", skills=(), soul=None),
                death=one.death and one.death._replace(cause="secret", soul="none", sunrise=None),
                lasting=("secret",),
            )
            if not one.hidden
            else one._replace(sheet=one.sheet._replace(name="secret"))
            for one in encounter.creatures
        )
        told = [
            event._replace(aside="", why=(), rolls=tuple(r for r in event.rolls if r.open))
            for event in log
            if event.public and hidden.isdisjoint(event.who)
        ]
        assert player_view(encounter._replace(creatures=creatures), told) == view
    assert len(view.log) > 5


def test_a_penalty_is_disguised_by_its_own_cause_and_not_by_a_similar_name():
    table = Table(person())
    table.do(Afflict((ANN,), "disease", 4, "pox"))
    table.do(Afflict((ANN,), "disease", 1, "pox of the marsh"))
    assert player_view(table.encounter, ()).rows[0].penalties == ("Unwell: −1 die",)
    table.aid(ANN, "diagnose", item=1)
    assert player_view(table.encounter, ()).rows[0].penalties == ("Pox: −1 die",)


def test_a_blow_that_gets_through_a_parry_is_one_line():
    table = four()
    table.run(
        Attack(BO, through=True), ByTopic(attack=5, defence=5, place="torso", wound="stunned")
    )
    [blow] = [line for line in seen(table).log if "Ann" in line.text]
    assert blow.text.startswith("Bo parries Ann’s sword, but some of the blow gets through: ")
    assert [roll.value for roll in blow.rolls] == [5, 5]


def test_a_hit_that_the_gm_calls_is_not_joined_to_the_parry_before_it():
    table = four()
    swing = Attack(BO, ANN, defence="parry", free=True)
    table.run(swing, ByTopic(attack=5, defence=5))
    table.run(swing, ByTopic(attack=5, defence="lands", place="torso", wound="stunned"))
    blows = [line.text for line in seen(table).log if "Ann" in line.text]
    assert blows == ["Ann hits Bo: Stunned by a blow to the torso.", "Bo parries Ann."]
