"""The dialog for a creature with several attacks a turn, each at its own target."""

from itertools import cycle, islice

from rip_core.analysis import attack_odds
from rip_core.dice import Answers
from rip_core.fight import Creature, Encounter
from rip_core.fight.attacks.arsenal import attacks_of
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import plan
from rip_core.fight.commands import Attack, AttackAll
from rip_core.fight.mobs import pick_member
from rip_core.fight.state.board import Board
from rip_core.rules.records import write
from rip_core.saves.text import dump
from rip_web.app.navigation import show
from rip_web.app.registry import Context, View, action, dialog, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.rolls import play
from rip_web.screens.rolling import volley
from rip_web.screens.rolling.odds import Share, how_stopped, shares_of
from rip_web.screens.rolling.volley import AttackChoices
from rip_web.storage.record import try_read


def _target_names(
    encounter: Encounter, attacker: Creature, aimed: tuple[int, ...]
) -> dict[int, str]:
    """The names of the possible targets, by id. Untargeted members of a mob count as one."""
    found: dict[int, str] = {}
    for target in volley.targets_of(encounter, attacker):
        named = [who for who in target.members if who in aimed]
        found |= {who: encounter.creature(who).name for who in named}
        if target.usual and (rest := [who for who in target.members if who not in aimed]):
            found[pick_member(encounter, rest)] = target.name
    return found | {who: encounter.creature(who).name for who in aimed if who not in found}


@dialog
def attacks_dialog(
    session: Session, who: int, picks: str = "", *, weak_spots: bool = False
) -> View:
    encounter = session.encounter
    attacker = encounter.creature(who)
    title, weapons = f"{attacker.name} attacks", attacks_of(attacker.sheet, encounter.status(who))
    aimed = try_read(picks, AttackChoices) or AttackChoices()
    # Every attack gets a target: the chosen ones if any remain, or else the enemies.
    there = {creature.id for creature in encounter.creatures} - {who}
    chosen = [one for one in aimed.targets if one in there]
    enemies = _target_names(encounter, attacker, ())
    in_turn = cycle(chosen or volley.easiest_to_reach(encounter, who, enemies))
    aimed = aimed._replace(targets=tuple(islice(in_turn, len(weapons))))
    if not aimed.targets:
        lack = "There is nobody to attack." if weapons else "None of its several attacks is left."
        return choice_dialog(title, {}, warning=lack)
    board = Board(encounter, Answers(), logging=False)
    spots = {one: encounter.creature(one).sheet.weak_spot for one in aimed.targets}
    shared = Attack(0, who, flips=aimed.flips, dice=aimed.dice, subdue=aimed.subdue)
    attacks = [
        shared._replace(target=one, weapon=weapon, place=spots[one] if weak_spots else None)
        for one, weapon in zip(aimed.targets, weapons, strict=True)
    ]
    plans = [plan(board, attack) for attack in attacks]
    bars: dict[Attack, tuple[Share, ...]] = session.cache.get("attack bars", (encounter,), dict)
    choices = _target_names(encounter, attacker, aimed.targets)
    shows_odds = not session.prefers("hide_odds")

    def changed(to: AttackChoices, *, weak: bool = weak_spots) -> Do:
        return do(attacks_dialog, who, dump(write(to)), weak_spots=weak)

    def line(at: int, attack: Attack) -> Context:
        if shows_odds and attack not in bars:
            bars[attack] = shares_of(attack_odds(encounter, attack), how_stopped(plans[at]))
        before, after = aimed.targets[:at], aimed.targets[at + 1 :]
        links = {one: changed(aimed._replace(targets=(*before, one, *after))) for one in choices}
        targets = [Button(choices[one], links[one], on=one == attack.target) for one in choices]
        # When they are rolled one by one, only the last attack ends the turn.
        alone = do(Attack(attack.target, who, attack.weapon, free=bool(after)))
        bar = bars[attack] if shows_odds else ()
        return {"weapon": plans[at].weapon.name, "targets": targets, "bar": bar, "alone": alone}

    modifiers = volley.modifiers(encounter, plans, aimed, changed)
    if any(spots.values()):
        modifiers.insert(
            0, Button("At the weak spot", changed(aimed, weak=not weak_spots), on=weak_spots)
        )
    cautions = (
        text for pair in zip(attacks, plans, strict=True) for text in warnings(board, *pair)
    )
    written = dump(write(aimed))
    asks = any(encounter.creature(one).rolls_own for one in aimed.targets)
    context = {
        "lines": [line(at, attack) for at, attack in enumerate(attacks)],
        "modifiers": modifiers,
        "own_dice": volley.own_dice_switches(encounter.creatures),
        "warnings": list(dict.fromkeys(cautions)),
        "all": do(start_attacks, who, written, weak_spots=weak_spots, rolling_all=True),
        "asking": asks and do(start_attacks, who, written, weak_spots=weak_spots),
    }
    subtitle = "Pick a target for each" + " · out of turn" * (who != encounter.acting)
    return View(title, "screens/rolling/attacks.html", context, subtitle)


@action
def aim_attacks(session: Session, target: int) -> None:
    """Handle a tap on a target's row: open the dialog, or retarget the attack being rolled."""
    pending = session.game.pending
    if pending and isinstance(pending.command, Attack) and session.route.dialog == "roll":
        play.start(session, Attack(target))
    else:
        picks = dump(write(AttackChoices((target,))))
        show(session, "attacks", who=str(session.encounter.acting), picks=picks)


@action
def start_attacks(
    session: Session, who: int, picks: str, *, weak_spots: bool = False, rolling_all: bool = False
) -> None:
    aimed = volley.read_choices(picks)
    command = AttackAll(
        aimed.targets,
        who,
        flips=aimed.flips,
        dice=aimed.dice,
        weak_spots=weak_spots,
        subdue=aimed.subdue,
    )
    play.start(session, command, rolling_all=rolling_all)
