"""Dialogs for what a creature does other than attack: actions, reactions and tests."""

from urllib.parse import urlencode

from rip_core.fight import Creature
from rip_core.fight.commands import (
    Attack,
    Begin,
    Counterspell,
    Flee,
    Load,
    Postpone,
    Test,
)
from rip_core.rules.terms import Label, Name
from rip_core.rules.wording import plural
from rip_web.app.registry import View, action, dialog, dialogs, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog, form_dialog
from rip_web.rolls import play
from rip_web.screens.fight import mobs, zones
from rip_web.screens.fight.several import group_test_dialog
from rip_web.screens.fight.turn import play_foes, whose
from rip_web.ui.closed_mobs import acting_as_one, acting_name, closed_by_member
from rip_web.ui.creatures.glances import glances
from rip_web.ui.packs.things import ways_to_use
from rip_web.ui.picking.picking import join_ids
from rip_web.ui.rolling.turn_actions import use_turn


@dialog
def act_dialog(session: Session) -> View:
    """The "Other action" dialog: all that the acting creature or mob can do but attack."""
    encounter = session.encounter
    creature = encounter.creature(encounter.acting)
    weapons = list(enumerate(creature.weapons(encounter.rules)))
    together = acting_as_one(session)
    loads = [
        Button(
            f"Load {weapon.name.lower()}",
            use_turn(session, Load(weapon=at)),
            plural(weapon.load_turns, "turn"),
        )
        for at, weapon in weapons
        if weapon.name in creature.unloaded
    ]
    test = do(group_test_dialog, join_ids(together)) if together else do(test_dialog, creature.id)
    groups = {
        "Takes the turn": [
            *zones.ways_to_move(session),
            *loads,
            *ways_to_use(encounter, creature),
            Button("Cast a spell", do(dialogs.cast, creature.id)),
            Button("Something else", do(begin_dialog), "over one turn or more"),
            Button(
                "Give aid", do(dialogs.aid, healer=creature.id), creature.name if together else ""
            ),
            Button("Flee", do(mobs.flee_together, creature.id) if together else do(Flee())),
            Button("Surrender", do(mobs.surrender, join_ids(together or [creature.id]))),
            Button("Let the app play on", do(play_foes), "up to another hero’s turn"),
        ],
        "Draw a weapon": zones.ways_to_draw(session),
        "Keeps the turn": [
            Button("Go after…", do(postpone_dialog), "moves later for good"),
            Button("Make a test", test),
        ],
    }
    return choice_dialog(f"{whose(session)} action", groups)


@dialog
def begin_dialog(session: Session) -> View:
    labels = {"name": "Doing what, such as “picking the lock”", "turns": "Turns"}
    sends = do(mobs.submit_turn)
    return form_dialog(session, "A continuous action", Begin(""), labels, verb="Start", sends=sends)


@dialog
def postpone_dialog(session: Session) -> View:
    """Pick whom to act after. Picking a closed mob puts the actor after its last member."""
    encounter, name, together = session.encounter, acting_name(session), acting_as_one(session)
    closed = closed_by_member(session)
    own_mob = closed.get(encounter.acting)
    choices: dict[int, tuple[str, Creature]] = {}
    for other in encounter.creatures:
        mob = closed.get(other.id)
        if not (other.death or other.id == encounter.acting or (mob and mob is own_mob)):
            key = mob.members[0] if mob else other.id
            if key not in choices or not choices[key][1].holding or other.holding:
                choices[key] = mob.title if mob else other.name, other
    groups: dict[str, list[Button]] = {"This round": [], "Next round": []}
    for label, other in choices.values():
        when = "This round" if other.id in encounter.waiting or other.holding else "Next round"
        groups[when].append(Button(label, use_turn(session, Postpone(other.id))))
    return choice_dialog(f"{name} {'go' if together else 'goes'} after", groups)


@dialog
def react_dialog(session: Session, who: int) -> View:
    encounter, creature = session.encounter, session.encounter.creature(who)
    seen = glances(session)
    others = [c for c in encounter.creatures if c is not creature and seen[c.id].status.able]
    # Whoever is acting is the likeliest cause of a reaction.
    others.sort(key=lambda c: (c.id != encounter.acting, c.sheet.side == creature.sheet.side))
    enemies = [c for c in others if c.sheet.side != creature.sheet.side] or others
    casters = [c for c in others if encounter.is_casting(c)]
    snaps = seen[creature.id].can_shoot
    counters = [
        Button(
            c.name,
            do(Counterspell(who=creature.id, caster=c.id)),
            c.work.doing if c.work else c.spell or "just cast",
        )
        for c in casters
    ]
    groups = {
        "Counter the spell of": counters if seen[creature.id].can_counter else [],
        "Snap shot at" if snaps else "Attack out of turn": [
            Button(c.name, do(Attack(c.id, creature.id, snap=snaps, free=not snaps)))
            for c in enemies
        ],
    }
    hint = "The turn stays where it is. For an awareness test first, use the chip above the roll."
    return choice_dialog(f"{creature.name} reacts", groups, hint)


@dialog
def test_dialog(session: Session, who: int, name: Label = "") -> View:  # noqa: PT028 - no pytest
    """Ask which skill to test, unless it is named, and whether in secret."""
    title, test = f"Test {session.encounter.creature(who).name}", Test(who, name or "awareness")
    labels = {"secret": "Secret from the players"}
    if name:
        title, hint = f"{title}: {name}", "Unless it is secret, their phone is asked to roll."
    else:
        labels = {"name": "Skill or attribute"} | labels
        hint = "A skill that is not on the sheet is rolled unskilled."
    return form_dialog(session, title, test, labels, verb="Go on", hint=hint)


@action
def start_test(session: Session, who: int, name: Name) -> None:
    """Test a skill from a card. A phone would be asked at once, so the GM may first say secret."""
    if who in session.live.heroes and not session.route.scene:
        asking = "test?" + urlencode({"who": who, "name": name})
        play.set_aside(session, lambda: session.show(asking))
    else:
        play.start(session, Test(who, name))
