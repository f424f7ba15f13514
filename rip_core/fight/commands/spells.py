"""Beginning a spell, releasing it, and countering it."""

from rip_core.damage import timers
from rip_core.damage.board import PASS_OR_FAIL
from rip_core.damage.model import gm_dice
from rip_core.dice import Topic
from rip_core.fight.attacks.attack import Attack, cached_attack
from rip_core.fight.attacks.own_dice import defence_of
from rip_core.fight.attacks.resolving import notices, resolve
from rip_core.fight.commands.actions import opposed, start_work
from rip_core.fight.conditions import conditions
from rip_core.fight.magic import book, mana
from rip_core.fight.magic.releasing import release
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Activity, Aim, Creature, Targets, Turns, state_of
from rip_core.fight.turns import activities, turns
from rip_core.fight.zones.layout import zone_named
from rip_core.messages import reasons
from rip_core.rules import MINUTE, Refusal, Spell
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Flips, Id, Label, Level, Who

COUNTER = Topic("counter", "Counterspell", words=PASS_OR_FAIL)


def aim_of(board: Board, command: "Cast | Release") -> Aim:
    """The targets, zone and item of a command, each of which must be there."""
    targets = tuple(dict.fromkeys(board[who].id for who in command.targets))
    zone = command.zone and board.zones[zone_named(board.zones, command.zone)].name
    return Aim(targets, zone, command.item)


def _able_caster(board: Board, who: int) -> Creature:
    caster = board[who or board.acting]
    if caster.id not in board.able:
        raise Refusal(state_of(caster, board.statuses[caster.id]))
    return caster


class Cast(BaseCommand):
    """Begin a spell, and pay its mana. A name that is not in the spellbook will do.

    `turns` or `instant` replaces its casting time. A ritual takes its `targets`, `zone` and `item`
    here, as for `Release`. So may a spell that is ready at once, which is then released too.
    """

    spell: Label = ""
    turns: Turns | None = None
    instant: bool = False
    who: Who = 0  # by default the acting creature
    targets: Targets = ()
    zone: Label = ""
    item: Id = 0

    def run(self, board: Board) -> None:
        caster, aim = _able_caster(board, self.who), aim_of(board, self)
        spell = self.spell_of(board)
        at_once = not spell.ritual_minutes and (spell.is_instant or board.over)
        is_aimed = bool(aim.targets or aim.zone)
        if is_aimed and not (at_once or spell.ritual_minutes):
            raise Refusal(f"{spell.name} is aimed once it is ready.")
        board.involve(caster)
        activities.foil(board, caster.id, "continuous", reasons.FOILED_BY_CASTING)
        turns.drop_spell(board, caster.id)
        mana.spend(board, caster.id, spell)
        name = spell.name if self.spell else ""
        if spell.ritual_minutes:
            timer = timers.start(board.now, spell.ritual_minutes * MINUTE)
            start_work(board, caster.id, Activity("casting", name, timer=timer, aim=aim))
        elif not at_once:
            start_work(board, caster.id, Activity("casting", name, spell.turns))
        else:
            self._cast_at_once(board, caster, spell, is_aimed=is_aimed)

    def spell_of(self, board: Board) -> Spell:
        """The spell that is meant, with any casting time that the GM has given."""
        spell = book.spell_named(self.spell, board[self.who or board.acting].sheet, board.rules)
        if self.instant or self.turns:
            return spell._replace(turns=0 if self.instant else self.turns or 1, ritual_minutes=0)
        return spell

    def _cast_at_once(
        self, board: Board, caster: Creature, spell: Spell, *, is_aimed: bool
    ) -> None:
        who = caster.id
        if board.instant != who:  # only one instant spell can wait to be released
            turns.drop_spell(board, board.instant)
        board.change(who, spell=spell.name)
        board.why("casting", reasons.INSTANT_SPELL)
        known = book.known_spells(caster.sheet, board.rules) if self.instant else (spell,)
        is_known = any(each.name == spell.name for each in known)
        if not (is_aimed or is_known):  # the GM says what it does
            board.report("spell", "cast", board.change(who, spell=""), name=spell.name)
            if who == board.acting:
                turns.end_turn(board)
        elif not is_aimed:
            board.report("spell", "ready", caster, name=spell.name)
        board.instant = 0 if board.over else who
        if is_aimed:
            Release(self.targets, self.zone, who, item=self.item).run(board)


class Release(BaseCommand):
    """Let a ready spell go, on its targets or on the zone of this name.

    It takes the turn only if the spell was instant. `flips` and `dice` are for the caster's roll.
    """

    targets: Targets = ()
    zone: Label = ""
    who: Who = 0  # by default the acting creature
    dodges: bool = True  # these two are as for `UsePower`
    asks: bool = False
    item: Id = 0  # the wound or affliction to cure; 0 is the worst
    flips: Flips = ()
    dice: Level = 0

    def run(self, board: Board) -> None:
        caster, aim = _able_caster(board, self.who), aim_of(board, self)
        if not (spell := book.ready_spell(caster, board.rules)):
            raise Refusal(f"{caster.name} has no spell ready.")
        if spell.on_creatures and not aim.targets:
            raise Refusal(f"Pick a target for {spell.name}.")
        who, takes_turn = caster.id, board.instant == caster.id == board.acting
        started = board.round, board.acting
        board.change(who, spell="")
        if board.instant == who:
            board.instant = 0
        if spell.strikes:
            for target in aim.targets:
                board.begin_action(board.now, who, target)
                resolve(board, self.attack_on(board, spell, target))
        else:
            if spell.on == "enemies" and caster.conditions:
                conditions.end_by_attacking(board, who)
            options = {"dodges": self.dodges, "asks": self.asks}
            release(board, who, spell, aim, flips=self.flips, dice=self.dice, **options)
        if takes_turn and (board.round, board.acting) == started:
            turns.end_turn(board)
        else:
            turns.spend_lost_action(board)

    def attack_on(self, board: Board, spell: Spell, target: int) -> Attack:
        """The attack that a spell which strikes makes on one target."""
        caster = board[self.who or board.acting]
        defence = defence_of(board[target]) if self.asks else "best"
        return cached_attack(
            target,
            caster.id,
            defence=defence if self.dodges else "none",
            flips=tuple(self.flips),
            dice=self.dice,
            free=True,
            improvised=book.as_weapon(caster.sheet, spell),
        )


class Counterspell(BaseCommand):
    """`who` tries to stop the spell of `caster`, with an opposed test of their levels in it."""

    who: Who
    caster: Who
    flips: Flips = ()
    dice: Level = 0
    notices: bool = False  # asks for an awareness test first

    def run(self, board: Board) -> None:
        counterer, caster = board[self.who], board[self.caster]
        if counterer is caster:
            raise Refusal("Pick someone else’s spell to counter.")
        board.involve(counterer, caster)
        if self.notices and not notices(board, self.who, self.flips):
            return
        casting = caster.work if caster.work and caster.work.kind == "casting" else None
        name = casting.name if casting else caster.spell
        is_listed = book.is_listed(name, caster.sheet, board.rules)
        spell = book.spell_named(name, caster.sheet, board.rules)
        mine, theirs = (
            book.casting_skill(c.sheet, spell) if is_listed else book.MAGIC
            for c in (counterer, caster)
        )
        own = board.pool_step(self.who, mine, self.flips) + gm_dice(board, self.dice)
        step = opposed(board, own, board.pool_step(self.caster, theirs))
        if board.test(COUNTER, self.who, step, board.rules.opposed_target, "counterspell"):
            board.change(self.caster, spell="", work=None if casting else caster.work)
            outcome, spent = "countered", board.instant == self.caster
        else:
            outcome, spent = "not countered", False
        board.report("spell", outcome, counterer, caster)
        activities.ask_if_interrupted(board, self.who, reasons.FOILED_BY_COUNTERSPELL)
        if spent:
            board.instant = 0
            if caster.spell and self.caster == board.acting:
                turns.end_turn(board)
