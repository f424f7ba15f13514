"""Zones on the fight screen: the strip above the order, and running from one to another."""

from rip_core.analysis.attacks import board_of
from rip_core.fight import run_ends
from rip_core.fight.commands import Draw, Move, Run
from rip_core.fight.zones.movement import move_ends
from rip_web.app.regions import Region
from rip_web.app.registry import View, dialog, dialogs, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.screens.fight import spells
from rip_web.ui.closed_mobs import acting_as_one, unfolded
from rip_web.ui.rolling.turn_actions import use_turn
from rip_web.ui.zones import table


def _runs(session: Session) -> dict[int, int]:
    """Where a run ends, for each zone but one that holds all who are acting."""
    encounter = session.encounter
    if not encounter.acting:
        return {}
    runners = acting_as_one(session) or (encounter.acting,)
    held = {creature.zone for creature in encounter.creatures if creature.id in runners}
    return {at: end for at, end in enumerate(run_ends(encounter, encounter.acting)) if held != {at}}


def _draw(session: Session) -> Region:
    zones, runs = session.encounter.zones, _runs(session)
    taps = [
        (use_turn(session, Run(zone.name)), f"Run to {zones[runs[at]].name}")
        if at in runs
        else (do(dialogs.zone, zone.name), "Open it")
        for at, zone in enumerate(zones)
    ]
    if spell := spells.being_aimed(session.encounter):
        taps = [(do(spells.aim_spell, zone=z.name), f"Aim {spell.name} there") for z in zones]
    return table.draggable_strip(session, "zones", taps)


def strip(session: Session) -> Region:
    """The strip's region. A tap runs to a zone, or opens it if there is nobody to run there."""
    return session.cache.get(
        "zones", (session.encounter, unfolded(session)), lambda: _draw(session)
    )


def ways_to_move(session: Session) -> list[Button]:
    """A button for each zone that the acting creature can run to or, without zones, Move."""
    zones = session.encounter.zones
    if not zones:
        return [Button("Move", use_turn(session, Move()), "10–20 m")]
    names = [zones[at].name for at, end in _runs(session).items() if end == at]
    return [Button(f"Run to {name}", use_turn(session, Run(name))) for name in names]


def _draws(session: Session, zone: str = "") -> list[Button]:
    acting = session.encounter.creature(session.encounter.acting)
    return [
        Button(weapon.name, use_turn(session, Draw(weapon=at, zone=zone)))
        for at, weapon in enumerate(acting.weapons(session.rules))
        if at != acting.weapon
    ]


def ways_to_draw(session: Session) -> list[Button]:
    """A button for each weapon that is not in hand and, with zones, one to move meanwhile."""
    draws = _draws(session)
    moving = Button("Move and draw…", do(move_and_draw_dialog))
    return [*draws, moving] if draws and session.encounter.zones else draws


@dialog
def move_and_draw_dialog(session: Session) -> View:
    encounter = session.encounter
    acting, board = encounter.creature(encounter.acting), board_of(encounter)
    groups = {
        f"Move to {zone.name}, and draw": _draws(session, zone.name)
        for at, zone in enumerate(encounter.zones)
        if acting.zone != at == move_ends(board, acting.id, at, running=False)
    }
    return choice_dialog("Move and draw", groups, "" if groups else "No other zone is near enough.")
