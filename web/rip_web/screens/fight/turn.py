"""The content of the fight screen's dock: whose turn it is, and its shortcuts."""

from contextlib import suppress
from typing import NamedTuple

from rip_core.analysis.attacks import board_of
from rip_core.fight import Creature, Encounter
from rip_core.fight.badges import badges
from rip_core.fight.commands import Cast, Load, Move, NextTurn, Release, SetFlag, ShakeOff, UseThing
from rip_core.fight.packs import things
from rip_core.rules import Refusal
from rip_core.views.names import renumbered
from rip_web.app.navigation import show
from rip_web.app.registry import View, action, actions, dialog, dialogs, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.rolls import play, prompts, seats
from rip_web.rolls.owner import is_with_phones
from rip_web.rolls.prompts import SHAKING_OFF
from rip_web.rolls.turn import left_over_by
from rip_web.screens.fight import mobs, spells
from rip_web.storage.pending import AnyCommand, PlayFoes
from rip_web.ui.closed_mobs import acting_as_one, acting_name, closed_by_member
from rip_web.ui.creatures import gear
from rip_web.ui.creatures.glances import glances
from rip_web.ui.forecast.running import tactics
from rip_web.ui.picking.picking import join_ids
from rip_web.ui.rolling.turn_actions import use_turn
from rip_web.ui.summaries import spoken

_WHOSE = {"foes": "foes’", "others": "bystanders’", "party": "allies’"}


class Turn(NamedTuple):
    """What the dock shows. `shortcuts` are the likely actions other than a plain attack."""

    title: str
    note: str
    shortcuts: tuple[Button, ...] = ()
    who: int = 0
    warning: str = ""
    main: Button | None = None  # in place of Next turn


def turn_of(session: Session) -> Turn:
    """The dock's content for the present state of the fight."""
    turn = _in_play(session)
    return _with_request(session, turn) if session.live.state and not session.table.over else turn


def _in_play(session: Session) -> Turn:
    encounter = session.encounter
    resuming: tuple[Button, ...] = ()
    if roll := session.game.pending:
        roller = left_over_by(roll, session.table)
        label = f"Resume {roller.name}’s roll" if roller else "Resume"
        resuming = Button(label, do(actions.resume)), Button("Drop it", do(actions.cancel))
        if not roller and roll.seat and is_with_phones(session):
            name = prompts.name_of_roll(session.table, roll.command) or "A player’s action"
            main = Button("Take over", do(take_over, roll.seat))
            return Turn(name, "The dice are with the players.", resuming[1:], roll.seat, main=main)
        if not roller:
            return _half_done(session, roll.command, *resuming)
    seen = glances(session)
    if encounter.over:
        party = [c for c in encounter.creatures if c.sheet.side == "party" and not c.death]
        hurt = sum(seen[c.id].status.hurt for c in party)
        note = f"{hurt} of the party {'is' if hurt == 1 else 'are'} hurt." if hurt else ""
        return Turn("The fight is over", note)
    sides = {c.sheet.side for c in encounter.creatures}
    able = {c.sheet.side for c in encounter.creatures if seen[c.id].status.able}
    end = Button("End the fight", do(actions.end_fight))
    if encounter.begun and len(able) < min(2, len(sides)):
        title = "Only one side is standing" if able else "Nobody can act"
        return Turn(title, "", (*resuming, end))
    if not encounter.acting:
        return Turn("Nobody is free to act", "Next turn starts a new round.", resuming)
    acting = encounter.creature(encounter.acting)
    members = acting_as_one(session)
    turn = _mobs_turn(session, acting, members) if members else _own_turn(encounter, acting)
    own, others = spells.counterspells(session)
    shortcuts = [*resuming, *own, *spells.shortcuts(encounter, acting), *turn.shortcuts, *others]
    if "foes" in sides - able:  # they gave up at once, or only onlookers are left
        shortcuts.insert(0, end)
    played = "party" in able and (acting.sheet.side != "party" or acting.sheet.extra)
    if played:
        shortcuts.append(Button(f"Play the {_WHOSE[acting.sheet.side]} turns", do(play_foes)))
    if members:
        shortcuts.append(Button("One at a time", do(mobs.unfold_rows, acting.id, on=True)))
    if played:
        shortcuts.append(Button("Who rolls", do(who_rolls_dialog)))
    warning = _ammunition_warning(encounter, acting) or _renumbered_warning(session)
    note = spells.ready_note(encounter, acting) or turn.note
    turn = turn._replace(note=note, shortcuts=tuple(shortcuts), warning=warning)
    return _with_phones(session, turn) if session.live.heroes else turn


def _with_request(session: Session, turn: Turn) -> Turn:
    """The dock with any choice of a player's that waits for the GM to allow it."""
    for hero, choice in seats.choices(session).items():
        if choice.waiting:
            back = Button("Hand back", do(hand_back, hero))
            if choice.command is None:
                note = "Wants to do something else. Ask what."
                return turn._replace(note=note, shortcuts=(back, *turn.shortcuts))
            return turn._replace(
                note=f"{seats.described(session, hero, choice)}.",
                warning=" ".join(choice.warnings) or turn.warning,
                shortcuts=(back, Button("Take over", do(take_over, hero)), *turn.shortcuts),
                main=Button("Allow", do(allow, hero)),
            )
    return turn


def _with_phones(session: Session, turn: Turn) -> Turn:
    """The dock with what the acting hero's player is choosing."""
    choices = seats.choices(session)
    if turn.who in choices and not choices[turn.who].waiting:
        note = f"{seats.described(session, turn.who, choices[turn.who])}."
        over = Button("Take over", do(take_over, turn.who))
        return turn._replace(note=note, shortcuts=(*turn.shortcuts, over))
    if turn.who in session.live.heroes:
        note = f"Choosing on their phone. Or {_what_to_tap(session.table).lower()}"
        return turn._replace(note=note)
    return turn


@action
def allow(session: Session, who: int) -> None:
    seats.allow(session, who)


@action
def hand_back(session: Session, who: int) -> None:
    """Let a player choose again."""
    seats.choose(session, who, None)


@action
def take_over(session: Session, who: int) -> None:
    """Open a player's roll, or what they are choosing, as the GM's own."""
    match command := seats.take_over(session, who):
        # Starting one of these would spend it, so it opens where the GM would choose it.
        case Cast():
            show(session, "spell", who=str(who), name=command.spell)
        case Release():
            name, among = session.table.creature(who).spell, join_ids(command.targets)
            show(session, "spell", who=str(who), name=name, among=among, zone=command.zone)
        case UseThing():
            show(session, "use", name=command.name, who=str(who))
        case _ if command is not None:
            play.start(session, command)


def _half_done(session: Session, command: AnyCommand, resume: Button, drop: Button) -> Turn:
    """The dock while a roll is unfinished. Resume takes the place of Next turn."""
    note = "Its dice are kept."
    with suppress(Refusal):  # another tab may have removed a creature that it names
        name = prompts.name_of_roll(session.encounter, command)
        note = f"{name}. {note}" if name else note
    passing = [Button("Next turn", use_turn(session, NextTurn()))] * (not session.encounter.over)
    return Turn("A roll is half done", note, (drop, *passing), main=resume)


def _renumbered_warning(session: Session) -> str:
    """A warning if the last result numbers a creature differently than the players do."""
    encounter, names = session.encounter, renumbered(session.encounter)
    if not names:
        return ""
    result = spoken(session.game.last_events)
    named = (one for one in encounter.creatures if one.id in names and one.name in result)
    pairs = [f"{one.name} as {names[one.id]}" for one in named]
    more = ", and so on" if pairs[1:] else ""
    return f"The players know {pairs[0]}{more}." if pairs else ""


def next_to_act(session: Session) -> str:
    """The name of the creature or closed mob that acts next."""
    encounter, seen = session.encounter, glances(session)
    creatures, together = {c.id: c for c in encounter.creatures}, acting_as_one(session)
    for who in (*(who for who in encounter.waiting if who not in together), *seen):
        if seen[who].status.able and encounter.gets_turn(creatures[who]):
            mob = closed_by_member(session).get(who)
            return mob.title if mob else creatures[who].name
    return ""


def _power_buttons(encounter: Encounter, acting: Creature) -> list[Button]:
    return [
        Button(
            power.name + f" · {power.state.lower()}" * (not power.ready),
            do(dialogs.power, acting.id, at),
        )
        for at, power in enumerate(gear.powers(encounter, acting))
    ]


def _what_to_tap(encounter: Encounter) -> str:
    if all(creature.sheet.side == "party" for creature in encounter.creatures):
        return "No foes yet: add them above."
    return "Tap a target or zone." if encounter.zones else "Tap a target."


def _own_turn(encounter: Encounter, acting: Creature) -> Turn:
    weapon = acting.in_hand(encounter.rules)
    armed = gear.attacks_together(encounter, acting) or weapon.name
    note = f"{armed}{spells.mana_note(encounter, acting)}. {_what_to_tap(encounter)}"
    shortcuts = [
        Button(SHAKING_OFF[badge.action], do(ShakeOff(badge.name)))
        for badge in badges(encounter, acting)
        if badge.action
    ]
    shortcuts += _power_buttons(encounter, acting)
    if not weapon.per_turn and (label := gear.all_attacks(encounter, acting)):
        shortcuts.append(Button(label, do(dialogs.attacks, acting.id)))
    if weapon.name in acting.unloaded:
        note = f"{weapon.name} is empty."
        shortcuts.append(Button("Load", do(Load())))
    return Turn(f"{acting.name}’s turn", note, tuple(shortcuts), acting.id)


def _mobs_turn(session: Session, acting: Creature, members: tuple[int, ...]) -> Turn:
    encounter, weapon = session.encounter, acting.in_hand(session.encounter.rules)
    due = {badge.name: badge.action for badge in badges(encounter, acting) if badge.action}
    shortcuts = [
        Button(SHAKING_OFF[how], use_turn(session, ShakeOff(what))) for what, how in due.items()
    ]
    if weapon.name in acting.unloaded:
        shortcuts.append(Button("Load", use_turn(session, Load())))
    shortcuts.append(Button("Volley", do(dialogs.volley, acting.id)))
    shortcuts += _power_buttons(encounter, acting)
    if not encounter.zones:
        shortcuts.append(Button("Move", use_turn(session, Move())))
    weapons = gear.attacks_together(encounter, acting) or weapon.name
    note = f"{len(members)} × {weapons.lower()}. {_what_to_tap(encounter)}"
    return Turn(f"{whose(session)} turn", note, tuple(shortcuts), acting.id)


def whose(session: Session) -> str:
    """The possessive of whoever is acting, such as "Brann’s" or "Orcs’"."""
    name = acting_name(session)
    return f"{name}’" if acting_as_one(session) and name.endswith("s") else f"{name}’s"


def _ammunition_warning(encounter: Encounter, acting: Creature) -> str:
    """A warning if the weapon in hand spends a thing of which none is left."""
    name = acting.in_hand(encounter.rules).spends
    found = name and things.find(board_of(encounter, acting.id), acting.id, name)
    return f"{acting.name} is out of {found[1].name}." if found and not found[1].left else ""


@dialog
def who_rolls_dialog(session: Session) -> View:
    switches = [
        Button(
            hero.name,
            do(SetFlag(hero.id, "own_dice", not hero.rolls_own), stay=True),
            "The player rolls" if hero.rolls_own else "The app rolls",
            on=hero.rolls_own,
        )
        for hero in session.encounter.creatures
        if hero.sheet.side == "party" and not hero.death
    ]
    hint = (
        "In a volley or the foes’ turns, the app stops at each defence that a player rolls."
        " Roll it all finishes the rest."
        if switches
        else "Add the party first."
    )
    return choice_dialog("Who rolls their own defence", {"": switches}, hint)


@action
def play_foes(session: Session) -> None:
    """Let the app play the foes. If one of the party is acting, also play it and the extras."""
    encounter = session.encounter
    party = [creature for creature in encounter.creatures if creature.sheet.side == "party"]
    allies: tuple[int, ...] = ()
    if any(creature.id == encounter.acting for creature in party):
        allies = tuple(c.id for c in party if c.sheet.extra or c.id == encounter.acting)
    play.start(session, PlayFoes(tactics(session), allies))
