"""Setting up a mob's volley: its targets, its modifiers, and who rolls their own defence."""

from collections.abc import Callable, Iterable
from typing import Annotated, NamedTuple

from rip_core.dice import Answers
from rip_core.fight import Creature, Encounter, reaches
from rip_core.fight.attacks.planning import Plan, plan
from rip_core.fight.commands import Attack, SetFlag, Volley
from rip_core.fight.mobs import acting_together, mob_of, mobs
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Choice
from rip_core.fight.zones.reach import distance_warnings
from rip_core.rules import Refusal
from rip_core.rules.name_counts import in_plural
from rip_core.rules.records import Length, write
from rip_core.rules.terms import MAX_CREATURES, Flips, Level, Who
from rip_core.rules.wording import plural, signed
from rip_core.saves.text import dump
from rip_web.app.navigation import show
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.rolls import play
from rip_web.screens.rolling import chips
from rip_web.screens.rolling.attack_chips import optional_for
from rip_web.storage.record import try_read
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.picking.picking import split_ids

MOST_WARNINGS = 2


class AttackChoices(NamedTuple):
    """What the GM has chosen so far for a volley or for several attacks."""

    targets: Annotated[tuple[Who, ...], Length(MAX_CREATURES)] = ()
    weapon: Choice | None = None
    flips: Flips = ()
    dice: Level = 0
    subdue: bool = False


class Target(NamedTuple):
    """A possible target: a creature or a whole mob."""

    name: str
    members: tuple[int, ...]
    usual: bool  # selected by default


def read_choices(text: str) -> AttackChoices:
    """Read choices from an action's argument, and refuse them if they have no target."""
    choices = try_read(text, AttackChoices)
    if not (choices and choices.targets):
        raise Refusal("Pick at least one target.")
    return choices


def targets_of(encounter: Encounter, attacker: Creature) -> list[Target]:
    """Everyone present who is not on the attacker's side, with each mob as one target."""
    side = attacker.sheet.side
    there = [c for c in encounter.creatures if c.is_present and c.sheet.side != side]
    able = {c.id for c in there if encounter.status_of(c).able and not c.hidden}
    enemy = "foes" if side == "party" else "party"
    groups = {who: mob for mob in mobs(there) for who in mob.members}
    found: dict[int, Target] = {}
    for creature in there:
        name, members = groups.get(creature.id, (creature.name, (creature.id,)))
        standing = tuple(who for who in members if who in able)
        name = f"{in_plural(name)} ({len(standing)})" if standing[1:] else name
        usual = bool(standing) and creature.sheet.side == enemy
        found.setdefault(members[0], Target(name, standing or members, usual))
    return list(found.values())


def easiest_to_reach(encounter: Encounter, who: int, targets: Iterable[int]) -> list[int]:
    """Those of the targets whom the weapon in hand reaches best. Without zones, that is all."""
    by_zone, chosen = reaches(encounter, who), set(targets)
    effort = {
        c.id: by_zone and (by_zone[c.zone].turns, by_zone[c.zone].kind not in ("here", "in range"))
        for c in encounter.creatures
        if c.id in chosen
    }
    least = min(effort.values(), default=())
    return [target for target in effort if effort[target] == least]


def own_dice_switches(creatures: Iterable[Creature]) -> list[Button]:
    """A switch for each hero, for whether its player rolls its defence."""
    return [
        Button(c.name, do(SetFlag(c.id, "own_dice", not c.rolls_own), stay=True), on=c.rolls_own)
        for c in creatures
        if c.rolls_own or (c.sheet.side == "party" and c.is_present)
    ]


def _plans(board: Board, volley: AttackChoices, ready: list[int]) -> list[Plan]:
    """Plan a sample of the volley's attacks that includes every attacker and every target."""
    first, *others = volley.targets or ready
    pairs = [*((who, first) for who in ready), *((ready[0], target) for target in others)]
    return [plan(board, Attack(target, who, volley.weapon)) for who, target in pairs]


def modifiers(
    encounter: Encounter,
    plans: list[Plan],
    volley: AttackChoices,
    changed: Callable[[AttackChoices], Do],
) -> list[Button]:
    """The chips for all modifiers in `plans`. `changed` makes the link to new choices."""

    def switch(label: str, modifier: str, *, on: bool) -> Button:
        flips = tuple(sorted({*volley.flips} ^ {modifier}))
        return Button(label, changed(volley._replace(flips=flips)), on=on == (modifier in flips))

    by_rule = {m.id: f"{m.label} {signed(m.dice)}" for each in plans for m in each.by_rule}
    by_rule |= {bar.id: chips.ban_name(bar) for each in plans for bar in each.bars}
    optional = [m for m in optional_for(encounter, plans[0], ()) if m.id not in by_rule]
    return [
        *(switch(label, modifier, on=True) for modifier, label in by_rule.items()),
        *(switch(f"{m.label} {signed(m.dice)}", m.id, on=False) for m in optional),
        *chips.more_dice(volley.dice, lambda dice: changed(volley._replace(dice=dice))),
        Button("Subdue", changed(volley._replace(subdue=not volley.subdue)), on=volley.subdue),
    ]


@dialog
def volley_dialog(session: Session, who: int, picks: str = "") -> View:
    """Set up a volley by `who`'s mob. The choices are in the address, so a reload keeps them."""
    encounter = session.encounter
    member = encounter.creature(who)
    mob, targets = mob_of(encounter.creatures, member), targets_of(encounter, member)
    attackers = acting_together(encounter, mob) or mob.members
    ready = [one for one in attackers if encounter.status(one).able]
    if not ready:
        return choice_dialog("Volley", {}, warning="None of them can attack.")
    usual = [one for target in targets if target.usual for one in target.members]
    volley = try_read(picks, AttackChoices) or AttackChoices(
        tuple(easiest_to_reach(encounter, ready[0], usual))
    )
    board = Board(encounter, Answers(), logging=False)
    plans = _plans(board, volley, ready)
    weapon = plans[0].weapon
    too_far = dict.fromkeys(
        text
        for each in plans
        for text in distance_warnings(board, each.attacker.id, [each.target.id], each.weapon)
    )

    def changed(to: AttackChoices) -> Do:
        return do(volley_dialog, who, dump(write(to)))

    def aim(target: Target) -> Button:
        others = tuple(one for one in volley.targets if one not in target.members)
        on = others != volley.targets
        aimed = others if on else others + target.members
        return Button(target.name, changed(volley._replace(targets=aimed)), on=on)

    looks = looks_of(session)
    context = {
        "targets": [(aim(target), looks[target.members[0]]) for target in targets],
        "weapons": [
            Button(each.name, changed(volley._replace(weapon=at)), on=at == plans[0].weapon_index)
            for at, each in enumerate(member.weapons(encounter.rules))
        ],
        "modifiers": modifiers(encounter, plans, volley, changed),
        "own_dice": own_dice_switches(encounter.creatures),
        "asks": any(encounter.creature(one).rolls_own for one in volley.targets),
        "warnings": list(too_far)[:MOST_WARNINGS],
        "who": who,
        "picks": dump(write(volley)),
    }
    turns = "their turns" if encounter.acting in mob.members else "out of turn"
    subtitle = f"{plural(len(ready), 'attacker')} · {weapon.name} · {turns}"
    return View(f"{mob.name} volley", "screens/rolling/volley.html", context, subtitle)


@action
def start_volley(session: Session, who: int, picks: str, *, rolling_all: bool = False) -> None:
    volley = read_choices(picks)
    mob = mob_of(session.encounter.creatures, session.encounter.creature(who))
    attackers = acting_together(session.encounter, mob) or mob.members
    play.start(session, Volley(attackers, **volley._asdict()), rolling_all=rolling_all)


@action
def aim_volley(session: Session, among: str) -> None:
    """Open the acting mob's volley dialog with `among` as its targets."""
    picks = dump(write(AttackChoices(split_ids(among))))
    show(session, "volley", who=str(session.encounter.acting), picks=picks)
