"""Commands about things: counting, adding, giving, wearing, using and taking them as spoils."""

from typing import Annotated

from rip_core.fight.conditions import conditions
from rip_core.fight.health import aid
from rip_core.fight.magic import effects
from rip_core.fight.packs import spoils, things, using
from rip_core.fight.packs.things import PARTY
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Targets, state_of
from rip_core.fight.turns import activities, turns
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.lists import relisted_things
from rip_core.rules.names import tidied
from rip_core.rules.records import BaseCommand, Length, Within
from rip_core.rules.rulebook import default_rules
from rip_core.rules.terms import Label, Name, Points, Who
from rip_core.rules.things import (
    HERBS,
    MAX_THINGS,
    MOST_OF_A_THING,
    Pack,
    Thing,
    listed,
    named,
    replaced,
    with_more,
)

Amount = Annotated[int, Within(1, MOST_OF_A_THING)]


def _after_editing(board: Board, herbs_before: int) -> None:
    """Once the GM has set the party's herbs, a restart gives back none that were spent earlier."""
    if board.herbs != herbs_before:
        board.herbs_spent = 0
    _use_new_herbs(board, herbs_before)


def _use_new_herbs(board: Board, before: int) -> None:
    if board.herbs > before:
        aid.spend_herbs(board, board.order)


def _report_gain(board: Board, who: int, gained: str) -> None:
    if who:
        board.report("thing", "gained", board[who], name=gained)
    else:
        board.report("thing", "party gained", name=gained)


class SetCounter(BaseCommand):
    """Set a thing's count in a creature's pack, or with no `who` the party's. None removes it."""

    name: Name
    left: Points | None
    who: Who = 0

    def run(self, board: Board) -> None:
        name, herbs = tidied(self.name), board.herbs
        things.put(board, self.who, name, self.left)
        outcome = "removed" if self.left is None else "set"
        things.report(board, self.who, outcome, name, self.left or 0)
        _after_editing(board, herbs)


class SetHerbs(BaseCommand):
    """Set the herbs in the party's pack. New ones are spent at once on patients who lack them."""

    herbs: Points

    def run(self, board: Board) -> None:
        before = board.herbs
        if self.herbs != before:
            things.put(board, PARTY, HERBS, self.herbs)
        board.report("encounter", "herbs set", level=self.herbs)
        _after_editing(board, before)


class Spend(BaseCommand):
    """Take from a thing's count in a creature's pack, or else in the party's."""

    name: Name
    who: Who = 0
    amount: Points = 1

    def run(self, board: Board) -> None:
        if not things.find(board, self.who, self.name):
            raise Refusal(f"There is nothing called “{self.name}” to spend.")
        herbs = board.herbs
        things.spend(board, self.who, self.name, self.amount, quietly=False)
        board.herbs_spent += herbs - board.herbs


class AddThings(BaseCommand):
    """Put things in a creature's pack, or with no `who` in the party's."""

    things: Annotated[tuple[Thing, ...], Length(MAX_THINGS, 1)]
    who: Who = 0
    as_given: bool = False  # as for `AddCreatures`

    def run(self, board: Board) -> None:
        herbs, made_under = board.herbs, board.rules if self.as_given else default_rules()
        for thing in relisted_things(self.things, made_under, board.rules):
            things.add(board, self.who, thing._replace(name=tidied(thing.name)))
            things.note_gain(board, self.who, thing)
        _report_gain(board, self.who, listed(self.things))
        _after_editing(board, herbs)


class EditThing(BaseCommand):
    """Replace the thing of this name in a creature's pack, or with no `who` in the party's."""

    name: Name
    thing: Thing
    who: Who = 0

    def run(self, board: Board) -> None:
        pack, herbs = things.pack_of(board, self.who), board.herbs
        old, new = things.held(board, self.who, self.name), self.thing
        new = new._replace(name=tidied(new.name))
        if named(pack, new.name) not in (None, old):
            raise Refusal(f"That pack already has something called “{new.name}”.", "name")
        things.set_pack(board, self.who, replaced(pack, old, new))
        things.report(board, self.who, "set", new.name, new.left)
        _after_editing(board, herbs)


class Give(BaseCommand):
    """Move a thing from one pack to another, by default all of it. 0 is the party's pack."""

    name: Name
    who: Who = 0
    to: Who = 0
    amount: Amount | None = None

    def run(self, board: Board) -> None:
        if self.who == self.to:
            raise Refusal("It is in that pack already.", "to")
        herbs = board.herbs
        things.before_moving(board)
        thing = things.take(board, self.who, self.name, self.amount)
        things.add(board, self.to, thing)
        outcome = "given" if self.who and self.to else "packed" if self.who else "unpacked"
        concerned = (board[who] for who in (self.who, self.to) if who)
        the = "the " * (thing.left == 1 and thing.counted[0].islower())
        board.report("thing", outcome, *concerned, name=the + thing.counted)
        _use_new_herbs(board, herbs)


class Equip(BaseCommand):
    """Take a weapon, armour or a shield out of one's own pack or the party's. It takes no turn.

    Armour takes the place of any that covers the same places, which goes in the pack.
    """

    name: Name
    who: Who
    from_party: bool = False  # even if its own pack has one

    def run(self, board: Board) -> None:
        creature = board[self.who]
        in_own = named(creature.counters, self.name) and not self.from_party
        owner = self.who if in_own or creature.sheet.side != "party" else PARTY
        if not things.held(board, owner, self.name).is_gear:
            raise Refusal(f"“{self.name}” is not a weapon, armour or a shield.", "name")
        things.before_moving(board)
        thing = things.take(board, owner, self.name, 1)
        covered = {*thing.armour.covers} if thing.armour else set()
        for worn in things.removable_gear(creature.sheet):
            if worn.armour and covered & {*worn.armour.covers}:
                _stow(board, self.who, worn)
        _equip(board, self.who, thing)


def _equip(board: Board, who: int, thing: Thing) -> None:
    things.equip(board, who, thing)
    board.report("thing", "put on" if thing.armour else "taken up", board[who], name=thing.counted)


def _stow(board: Board, who: int, thing: Thing) -> None:
    things.unequip(board, who, thing)
    things.add(board, who, thing)
    board.report("thing", "stowed", board[who], name=thing.counted)


class Stow(BaseCommand):
    """Move a weapon, armour or a shield from a creature's sheet to its pack. It takes no turn."""

    name: Name
    who: Who

    def run(self, board: Board) -> None:
        creature = board[self.who]
        if not (thing := named(tuple(things.removable_gear(creature.sheet)), self.name)):
            raise Refusal(f"{creature.name} has no “{self.name}” to put away.", "name")
        things.before_moving(board)
        _stow(board, self.who, thing)


class SetTreasure(BaseCommand):
    """Set the things that the fight's end offers, beside what its foes have."""

    things: Pack
    as_given: bool = False  # as for `AddCreatures`

    def run(self, board: Board) -> None:
        treasure: Pack = ()
        made_under = board.rules if self.as_given else default_rules()
        for thing in relisted_things(self.things, made_under, board.rules):
            treasure = with_more(treasure, thing)
        board.reload(treasure=treasure)
        board.report("thing", "treasure set" if treasure else "no treasure", name=listed(treasure))


class TakeSpoils(BaseCommand):
    """Give one of the spoils to a hero, or with no `who` to the party. With no `name`, give all.

    A hero gets a single piece of gear or thing with a use, unless there is an `amount`. Gear that
    is better than the hero's own takes its place.
    """

    name: Label = ""
    who: Who = 0
    amount: Amount | None = None

    def run(self, board: Board) -> None:
        offered, herbs = spoils.spoils(board.encounter()), board.herbs
        wanted = [spoil for spoil in offered if not self.name or spoil.thing.is_called(self.name)]
        if not wanted:
            raise Refusal("That is not among the spoils." if self.name else "There are no spoils.")
        if self.who and board[self.who].sheet.side != "party":
            raise Refusal(f"{board[self.who].name} is not in the party.", "who")
        things.before_moving(board)
        taken = []
        for spoil in wanted:
            thing = spoil.thing
            usual = spoils.share_of(thing) if self.who and self.name else thing
            amount = min(thing.left, self.amount or usual.left)
            spoils.remove(board, spoil, amount)
            taken.append(thing._replace(left=amount))
            things.note_gain(board, self.who, taken[-1])
        packed = [thing for thing in taken if not self._swaps_for(board, thing)]
        for thing in packed:
            things.add(board, self.who, thing)
        if packed:
            _report_gain(board, self.who, listed(packed))
        _use_new_herbs(board, herbs)

    def _swaps_for(self, board: Board, thing: Thing) -> bool:
        """Equip the hero with a thing if it is better than their own, and return whether it is."""
        is_single = self.who and thing.left == 1
        upgrade = is_single and spoils.upgrade_for(board.encounter(), board[self.who], thing)
        if upgrade:
            if upgrade.replaces:
                _stow(board, self.who, upgrade.replaces)
            _equip(board, self.who, thing)
        return bool(upgrade)


class UseThing(BaseCommand):
    """Spend one thing with a use, from one's own pack or else a friend's. It takes a turn.

    With no `targets` it is used on oneself, or on a `zone` if its spell is.
    """

    name: Name
    targets: Targets = ()
    who: Who = 0  # by default the acting creature
    zone: Label = ""

    def run(self, board: Board) -> None:
        user, started = board[self.who or board.acting], (board.round, board.acting)
        if user.id not in board.able:
            raise Refusal(state_of(user, board.statuses[user.id]))
        owners = {thing: owner for owner, thing in using.usable(board.encounter(), user)}
        thing = named(tuple(owners), self.name)
        if not (thing and (spell := using.spell_of(thing, board.rules))):
            raise Refusal(f"{user.name} has no “{self.name}” to use.", "name")
        targets = [board[who] for who in dict.fromkeys(self.targets)]
        if spell.on_creatures and not targets and spell.on != "allies":
            raise Refusal(f"Pick a target for the {thing.name}.", "targets")
        board.involve(user, *targets)
        activities.foil(board, user.id, "continuous", reasons.FOILED_BY_USING)
        one = things.take(board, owners[thing], thing.name, 1)
        board.why("using", reasons.USE, name=spell.name)
        board.report("thing", "used", user, name=one.counted)
        if spell.on == "enemies":
            conditions.end_by_attacking(board, user.id)
        for target in targets or [user] * spell.on_creatures:
            board.begin_action(target.id)
            using.take_effect(board, thing, spell, user.id, target.id)
        if not (targets or spell.on_creatures):
            effects.take_effect(board, spell, user.id, zone=self.zone)
        if user.id == board.acting and (board.round, board.acting) == started:
            turns.end_turn(board)
        elif board.begun and not board.over and user.id in board.able:
            activities.take_next_action(board, user.id)
