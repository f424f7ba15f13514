"""The dialog that picks a power's targets."""

from rip_core.analysis import power_odds, power_warnings
from rip_core.analysis.attacks import board_of
from rip_core.fight import Creature, Encounter
from rip_core.fight.attacks.powers import power_at, ready_among
from rip_core.fight.commands import UsePower
from rip_core.rules import Refusal
from rip_core.rules.wording import as_common_noun
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button
from rip_web.rolls import play
from rip_web.screens.rolling import volley
from rip_web.screens.rolling.odds import Share, shares_of
from rip_web.ui.closed_mobs import acting_as_one, acting_name
from rip_web.ui.creatures.gear import effect_of
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.picking.picking import join_ids, split_ids

NOBODY = "0"  # an `among` with no target, since an empty one means the default targets
MOST_BARS = 6


def _default_targets(encounter: Encounter, user: Creature, reach: int) -> tuple[int, ...]:
    """Every enemy, if the power can reach them all, and otherwise nobody."""
    found = [who for t in volley.targets_of(encounter, user) if t.usual for who in t.members]
    return tuple(found) if len(found) <= reach else ()


def _other_users(session: Session, who: int, power: int) -> tuple[int, ...]:
    """On a closed mob's turn, the other members who have the same power ready."""
    encounter, members = session.encounter, acting_as_one(session)
    if who not in members[:1]:
        return ()
    name = power_at(encounter.creature(who), power).name
    return tuple(ready_among(board_of(encounter, *members), members[1:], name))


@dialog
def power_dialog(
    session: Session, who: int, power: int, among: str = "", *, undodged: bool = False
) -> View:
    encounter = session.encounter
    user = encounter.creature(who)
    used = power_at(user, power)
    others = _other_users(session, who, power)
    reach = used.targets * (1 + len(others))
    there = [c for c in encounter.creatures if c.is_present and c.id not in (who, *others)]
    there.sort(key=lambda creature: creature.sheet.side == user.sheet.side)
    ticked = split_ids(among) if among else _default_targets(encounter, user, reach)
    picked = [creature for creature in there if creature.id in ticked]
    ids = tuple(creature.id for creature in picked)
    use = UsePower(ids or (who,), power, who, dodges=not undodged, others=others)

    def aim(target: Creature) -> Button:
        on = target.id in ids
        kept = [one for one in ids if one != target.id and reach > 1]
        to = join_ids(kept if on else [*kept, target.id]) or NOBODY
        return Button(target.name, do(power_dialog, who, power, to, undodged=undodged), on=on)

    bars: dict[UsePower, tuple[Share, ...]] = session.cache.get("power bars", (encounter,), dict)

    def bar(target: int) -> tuple[Share, ...]:
        alone = use._replace(targets=(target,))
        if alone not in bars:
            stopped = "Dodged" if used.dodged else "Resisted"
            bars[alone] = shares_of(power_odds(encounter, alone)[target], stopped)
        return bars[alone]

    looks, chosen = looks_of(session), join_ids(ids) or NOBODY
    dodging = do(power_dialog, who, power, chosen, undodged=not undodged)
    avoidable = used.avoid and not undodged
    asks = avoidable and any(creature.rolls_own for creature in picked)
    shown = [] if session.prefers("hide_odds") else picked[:MOST_BARS]
    context = {
        "heading": f"Targets: {len(ids)} of {reach}",
        "targets": [(aim(creature), looks[creature.id]) for creature in there],
        "odds": [(creature.name, bar(creature.id)) for creature in shown],
        "modifiers": [Button("Nobody dodges", dodging, on=undodged)] * used.dodged,
        "own_dice": volley.own_dice_switches(encounter.creatures) if avoidable else (),
        "warnings": power_warnings(encounter, use),
        "all": do(start_power, who, power, chosen, undodged=undodged, rolling_all=True),
        "asking": asks and do(start_power, who, power, chosen, undodged=undodged),
    }
    users = f"{1 + len(others)} {as_common_noun(acting_name(session))}" if others else user.name
    title = f"{users}: {used.name}"
    return View(title, "screens/rolling/power.html", context, effect_of(encounter, used))


@action
def start_power(
    session: Session,
    who: int,
    power: int,
    among: str,
    *,
    undodged: bool = False,
    rolling_all: bool = False,
) -> None:
    if among == NOBODY:
        raise Refusal("Pick at least one target.")
    others = _other_users(session, who, power)
    command = UsePower(split_ids(among), power, who, dodges=not undodged, asks=True, others=others)
    play.start(session, command, rolling_all=rolling_all)
