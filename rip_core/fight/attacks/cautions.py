"""The rules' objections to an attack. They warn, and never block it."""

from rip_core.fight.attacks.arsenal import flies, uses_left
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.planning import Plan, changes_weapon, parries_with
from rip_core.fight.attacks.powers import none_left
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import state_of
from rip_core.fight.zones.reach import distance_warnings
from rip_core.messages import reasons


def warnings(board: Board, attack: Attack, plan: Plan) -> list[str]:
    attacker, target, weapon = plan.attacker, plan.target, plan.weapon
    status, theirs = board.statuses[attacker.id], board.statuses[target.id]
    cast = attacker.spell and attacker.spell_to_aim in (None, plan.weapon_index)
    found = [
        (not status.able, state_of(attacker, status)),
        (bool(status.warning), f"{attacker.name} is {status.warning}."),
        (weapon.name in attacker.unloaded, f"{weapon.name} is not loaded."),
        (weapon.spell and not cast, f"{attacker.name} has not cast {weapon.name}."),
        (changes_weapon(plan, board.rules), f"Drawing {weapon.name} takes a turn of its own."),
        (attack.snap and not weapon.load_turns, "A snap shot needs a loaded bow or crossbow."),
        (status.arms < 1 + weapon.two_hands, f"{attacker.name} lacks the arms for this weapon."),
        (attacker.sheet.side == target.sheet.side, f"{target.name} is on the same side."),
        (target.surrendered or not target.is_present, state_of(target, theirs)),
    ]
    is_listed = attacker.spell_to_aim is not None or board.rules.spell(attacker.spell)
    if attacker.spell and is_listed and not weapon.spell:
        found.append((not (attack.snap or attack.free), "The spell just cast will be lost."))
    if name := board.stopped_by(attacker.id):
        found.append((True, f"{name}: {attacker.name} cannot act or react."))
    if weapon.spends and (lack := none_left(board, attacker.id, weapon.spends)):
        found.append((True, lack))
    if attack.defence in ("parry", "dodge") and not plan.guard:
        barring = (bar.label for bar in plan.bars if bar.id not in attack.flips)
        found += [(True, f"{label}: {target.name} cannot {attack.defence}.") for label in barring]
    if not uses_left(weapon, attacker.sheet, status):
        found.append((True, reasons.LOST_WITH_PLACE.format(who=attacker.name, name=weapon.name)))
    if flies(target.sheet, theirs) and not (weapon.ranged or flies(attacker.sheet, status)):
        found.append((True, f"{target.name} can fly, and may be out of reach."))
    if attacker.work:
        found.append((True, f"This stops {attacker.name} {attacker.work.doing}."))
    if plan.guard and not (theirs.able or target.death or target.fled):
        found.append((True, f"{target.name} is {theirs.state} and cannot defend."))
    if plan.guard and plan.guard.kind == "parry" and not any(parries_with(board, target, weapon)):
        found.append((True, f"{target.name} has nothing to parry with."))
    if plan.guard and target.work:
        risk = "A parry stops" if plan.guard.kind == "parry" else "A dodge may stop"
        found.append((True, f"{risk} {target.name} {target.work.doing}."))
    by_distance = distance_warnings(board, attacker.id, [target.id], weapon)
    return by_distance + [text for applies, text in found if applies]
