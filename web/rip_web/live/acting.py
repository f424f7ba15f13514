"""What a player may do with their hero's turn. It is worked out from the players' view alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from rip_core.analysis.attacks import board_of
from rip_core.dice import Notation, Question
from rip_core.fight import Command, Creature, run_ends
from rip_core.fight import commands as c
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import QUICK, Plan, changes_weapon, plan
from rip_core.fight.badges import badges
from rip_core.fight.magic.book import known_spells, ready_spell, spell_named
from rip_core.fight.magic.casting import aiming_warnings, casting_warnings, range_warnings
from rip_core.fight.magic.mana import mana_of
from rip_core.fight.packs import using
from rip_core.fight.state.encounter import Aim
from rip_core.fight.zones.movement import move_ends
from rip_core.fight.zones.reach import Reach, reaches
from rip_core.rules import Spell
from rip_core.rules.traits import NO_TRAITS
from rip_core.rules.wording import sentence, signed
from rip_web.damage_views import VIEWS
from rip_web.damage_views.view import joined
from rip_web.live.docks import ROLL_FOR_ME, Button, Dock, dice_for
from rip_web.live.offers import Offers
from rip_web.live.views import CommonPart
from rip_web.rolls import prompts
from rip_web.rolls.choice import Choice, FirstDie
from rip_web.rolls.owner import is_action_die, roller
from rip_web.rolls.trial import first_question
from rip_web.screens.rolling.spells import SpellUse
from rip_web.screens.sharing.players import as_one, with_looks
from rip_web.ui.looks import Look
from rip_web.ui.packs.things import about
from rip_web.ui.spells import wording

# A foe's size and speed are plain to see, so they count in the dice. No chip gives their figures.
_OF_TRAITS = ("size", QUICK.id)


class Choose(NamedTuple):
    """Set up an action, or with None go back to the start."""

    choice: Choice | None


class Act(NamedTuple):
    choice: Choice


class Target(NamedTuple):
    button: Button
    look: Look


def with_first_die(dock: Dock, choice: Choice, question: Question, offers: Offers) -> Dock:
    """The dock with the dice of a choice's first question. A tap on one also makes the choice."""

    def token(kept: int) -> str:
        die = FirstDie(question.topic.id, str(question.throw), kept)
        return offers.token(Act(choice._replace(die=die)))

    return dock._replace(
        note=prompts.prompt(question._replace(about=""), "").ask,
        dice=dice_for(question, token),
        main=Button(ROLL_FOR_ME, offers.token(Act(choice._replace(rolling_all=True)))),
    )


class Acting:
    """The targets, zones and dock of one hero's turn, given what its player has chosen so far."""

    def __init__(self, common: CommonPart, who: int, choice: Choice | None, offers: Offers) -> None:
        self.table = table = common.projection.encounter
        self.rows, self.offers, self.rules = common.rows, offers, table.rules
        self.hero = table.creature(who)
        self.board = board_of(table, *self.rows)
        self.menu = choice.menu if choice else ""
        self.command = choice.command if choice else None
        ready = ready_spell(self.hero, self.rules)
        if not self.command and ready and not (ready.strikes and ready.targets == 1):
            self.command = c.Release(asks=True)  # a bolt is aimed as any attack is
        self.things = {thing.name: thing for _, thing in using.usable(table, self.hero)}
        self.thing, self.spell = None, None  # that are being aimed
        if isinstance(self.command, c.UseThing):
            self.thing = self.things[self.command.name]
            self.spell = using.spell_of(self.thing, self.rules)
        elif isinstance(self.command, c.Release):
            self.spell = ready

    def _choice(self, command: Command | None, words: str) -> Choice:
        return Choice((self.table.round, self.hero.id), command, words)

    def _choose(self, command: Command, words: str = "", menu: str = "") -> str:
        return self.offers.token(Choose(self._choice(command, words)._replace(menu=menu)))

    def _act(self, label: str, command: Command | None) -> Button:
        return Button(label, self.offers.token(Act(self._choice(command, label))))

    def _something_else(self) -> Button:
        return self._act("Something else", None)

    def _back(self) -> Button:
        return Button("Back", self.offers.token(Choose(None)))

    @property
    def heading(self) -> str:
        if self.spell:
            most = self.spell.targets
            return f"Tap up to {most} in one zone" if most > 1 else "Tap a target"
        return "Tap a foe, or a zone to run there" if self.table.zones else "Tap a foe"

    def targets(self) -> list[Target]:
        if self.spell:
            return self._spell_targets(self.spell)
        if isinstance(self.command, c.Cast):  # or a tap meant to aim it would strike instead
            return []
        lies = reaches(self.table, self.hero.id) or (Reach("here"),)
        foes = (one for one in self.table.creatures if one.sheet.side == "foes")
        mobs = defaultdict(list)
        for foe in sorted(foes, key=lambda foe: lies[foe.zone].turns):
            if self.rows[foe.id].state == "standing":
                mobs[self.rows[foe.id].mob or -foe.id, foe.zone].append(foe.id)
        return [self._foe(members, lies[zone]) for (_, zone), members in mobs.items()]

    def _foe(self, members: list[int], lies: Reach) -> Target:
        """A foe, or those of a mob in one zone. Each further tap picks the next of them."""
        attack = self.command if isinstance(self.command, c.Attack) else c.Attack(0)
        on = attack.target in members
        target = members[(members.index(attack.target) + 1) % len(members)] if on else members[0]
        if target != attack.target:
            attack = attack._replace(target=target, place=None)
        far = "too far to strike this turn" if lies.turns else ""
        return self._target(members, self._choose(attack), far, on=on)

    def _target(self, members: Iterable[int], token: str, remark: str = "", *, on: bool) -> Target:
        [seen] = with_looks([as_one([self.rows[who] for who in members])])
        zone = self.table.zones[seen.row.zone].name if self.table.zones else ""
        note = sentence(" · ".join(filter(None, (zone, remark or seen.words.lower()))))
        return Target(Button(seen.row.name, token, note, on), seen.look)

    def _spell_targets(self, spell: Spell) -> list[Target]:
        command = cast("c.Release | c.UseThing", self.command)

        def target(other: Creature) -> Target:
            on = other.id in command.targets
            beside = (t for t in command.targets if self.rows[t].zone == other.zone)
            kept = tuple(who for who in beside if who != other.id)
            picked = kept if on else (*kept, other.id)[-spell.targets :]
            aimed = command._replace(targets=picked)
            token = self._choose(aimed, self._aim_words(aimed))
            is_far = not spell.strikes and abs(other.zone - self.hero.zone) > spell.range
            return self._target([other.id], token, "out of range" * is_far, on=on)

        use = SpellUse(self.table, self.hero, spell)
        return [
            target(other)
            for other in use.candidates()
            if spell.on_creatures and use.is_meant_for(other)
            if spell.on != "enemies" or self.rows[other.id].state == "standing"
        ]

    def zone_taps(self) -> list[tuple[str, str]]:
        """For each zone, a token and what it does in words."""
        command, zones, here = self.command, self.table.zones, self.hero.zone
        if self.spell and self.spell.on == "a zone" and isinstance(command, c.Release | c.UseThing):
            aims = (command._replace(zone=zone.name) for zone in zones)
            return [(self._choose(aim, self._aim_words(aim)), "Aim there") for aim in aims]
        if self.spell or isinstance(command, c.Cast):
            return []
        if isinstance(command, c.Draw):
            ends = [
                move_ends(self.board, self.hero.id, at, running=False) for at in range(len(zones))
            ]
            moves = [(f"Move to {zones[end].name} and draw", end) for end in ends]
            taps = [
                self._act(words, command._replace(zone=zones[end].name)) for words, end in moves
            ]
        else:
            ends = list(run_ends(self.table, self.hero.id))
            taps = [self._act(f"Run to {zones[end].name}", c.Run(zones[end].name)) for end in ends]
        pairs = zip(taps, ends, strict=True)
        return [("", "") if end == here else (tap.token, tap.label) for tap, end in pairs]

    def dock(self, counters: list[Button]) -> Dock:
        match self.command:
            case c.Attack() as attack:
                return self._attack(attack)
            case c.Cast() as cast_:
                return self._cast(cast_)
            case c.Release() | c.UseThing() as aimed if self.spell:
                return self._aim(aimed, self.spell)
            case c.Draw(weapon) as draw:
                words = f"Draw {self.hero.weapon_at(weapon, self.rules).name.lower()}"
                note = "Tap a zone to move there as you draw."
                return Dock(words, note, second=self._back(), main=self._act(words, draw))
        mana = mana_of(self.hero, self.rules)
        armed = sentence(self.hero.spell or self.hero.in_hand(self.rules).name)
        return Dock(
            "What do you do?",
            armed + " is ready" * bool(self.hero.spell) + (f" · {mana.left} mana" if mana else ""),
            chips=[*counters, *self._other_actions()],
            second=self._something_else(),
            main=Button(ROLL_FOR_ME),
        )

    def _other_actions(self) -> Iterator[Button]:
        hero, weapons = self.hero, list(enumerate(self.hero.weapons(self.rules)))
        for badge in badges(self.table, hero):
            if badge.action:
                yield self._act(prompts.SHAKING_OFF[badge.action], c.ShakeOff(badge.name))
        for at, weapon in weapons:
            if weapon.name in hero.unloaded:
                yield self._act(f"Load {weapon.name.lower()}", c.Load(at))
        for spell in known_spells(hero.sheet, self.rules):
            if not (spell.ritual_minutes or hero.spell):
                token = self._choose(c.Cast(spell.name), f"Cast {spell.name}")
                yield Button(spell.name, token, icon=wording.ICONS[spell.magic])
        for name, thing in self.things.items():
            use = using.spell_of(thing, self.rules)
            words, on_self = f"Use {name}", bool(use and use.on == "allies")
            yield Button(words, self._choose(c.UseThing(name, (hero.id,) * on_self), words))
        for at, weapon in weapons:
            if at != hero.weapon and not weapon.spell and weapon != self.rules.bare_hands:
                words, draw = f"Draw {weapon.name.lower()}", c.Draw(at)
                moving = Button(words, self._choose(draw, words))
                yield moving if self.table.zones else self._act(words, draw)
        if not self.table.zones:
            yield self._act("Move", c.Move())
        yield self._act("Hold", c.Hold())
        yield self._act("Pass", c.NextTurn())

    def _ready(self, dock: Dock, command: Command, verb: str) -> Dock:
        """The dock with what sets a command off: its first die, or else a button."""
        choice = self._choice(command, dock.title)._replace(warnings=tuple(dock.warnings))
        question = first_question(self.table, command)
        is_own = question and is_action_die(question) and roller(question) == self.hero.id
        if question and isinstance(question.throw, Notation) and is_own:
            return with_first_die(dock, choice, question, self.offers)
        return dock._replace(main=Button(verb, self.offers.token(Act(choice))))

    def _attack(self, attack: c.Attack) -> Dock:
        undefended = attack._replace(defence="none")  # so that no warning tells of a defence
        planned = plan(self.board, undefended)
        target, weapon = planned.target, planned.weapon
        lies = reaches(self.table, self.hero.id, weapon)
        how = lies[target.zone] if lies else Reach("here")
        verb = "Shoot" if weapon.ranged else "Move and strike" if how.zones else "Strike"
        dock = Dock(f"{verb} {target.name}", second=self._something_else(), back=self._back())
        if weapon.name in self.hero.unloaded:
            load = self._act("Load", c.Load(planned.weapon_index))
            return Dock(f"{sentence(weapon.name)} is empty", second=self._back(), main=load)
        if how.turns:
            zone = self.table.zones[run_ends(self.table, self.hero.id)[target.zone]].name
            run = self._act(f"Run to {zone}", c.Run(zone))
            return Dock(f"{target.name} is {how.away}", second=self._back(), main=run)
        chips = self._menu(attack, planned) or self._attack_chips(attack, planned)
        dock = dock._replace(chips=chips, warnings=warnings(self.board, undefended, planned))
        return self._ready(dock, attack, verb)

    def _grips(self, attack: c.Attack, planned: Plan) -> list[Button]:
        """The ways to strike that need no drawing."""
        if self.hero.spell:
            return [Button(sentence(planned.weapon.name), on=True)]
        found = []
        for at, weapon in enumerate(self.hero.weapons(self.rules)):
            other = planned._replace(weapon_index=at, weapon=weapon)
            for index, blow in enumerate(weapon.blows):
                if not (weapon.spell or changes_weapon(other, self.rules)):
                    way = f", {VIEWS[self.table.model].blow_name(blow)}" * (len(weapon.blows) > 1)
                    on = (at, index) == (planned.weapon_index, planned.blow_index)
                    token = self._choose(attack._replace(weapon=at, blow=index))
                    found.append(Button(sentence(weapon.name + way), token, on=on))
        return found

    def _aims(self, attack: c.Attack, planned: Plan) -> list[Button]:
        body = planned.target.sheet._replace(traits=NO_TRAITS)  # a weak spot would be offered
        places = VIEWS[self.table.model].places(body)
        names = {None: "Anywhere"} | {place: f"At the {name}" for place, name in places.items()}
        return [
            Button(name, self._choose(attack._replace(place=place)), on=place == attack.place)
            for place, name in names.items()
        ]

    def _menu(self, attack: c.Attack, planned: Plan) -> list[Button]:
        menus = {"weapon": self._grips, "aim": self._aims}
        return menus[self.menu](attack, planned) if self.menu else []

    def _attack_chips(self, attack: c.Attack, planned: Plan) -> list[Button]:
        grips, aims = self._grips(attack, planned), self._aims(attack, planned)
        grip = next((each.label for each in grips if each.on), planned.weapon.name)
        menu = Button(grip, self._choose(attack, menu="weapon"), icon="chevron-down")
        chips = [menu if grips[1:] else Button(grip)]
        chips += (
            Button(f"{modifier.for_players or modifier.label} {signed(modifier.dice)}")
            for modifier in planned.by_rule
            if modifier.id not in _OF_TRAITS
        )
        if aims[1:]:
            aim = next((each.label for each in aims[1:] if each.on), "Aim")
            chips.append(Button(aim, self._choose(attack, menu="aim"), on=bool(attack.place)))
        subduing = self._choose(attack._replace(subdue=not attack.subdue))
        return [*chips, Button("Subdue", subduing, on=attack.subdue)]

    def _cast(self, command: c.Cast) -> Dock:
        spell = spell_named(command.spell, self.hero.sheet, self.rules)
        when = "next" if spell.is_instant else "when it is ready"
        reach = wording.reach(spell) if self.table.zones else ""
        figures = sentence(joined(wording.cost(spell, self.rules), reach))
        dock = Dock(
            f"Cast {spell.name}",
            f"{figures}. {spell.text} You aim it {when}.",
            warnings=casting_warnings(self.board, self.hero.id, spell),
            second=self._back(),
        )
        return self._ready(dock, command, "Cast it" if spell.is_instant else "Begin casting")

    def _aim_words(self, command: c.Release | c.UseThing) -> str:
        return prompts.aim_words(self.table, self.hero.id, command)

    def _aim(self, command: c.Release | c.UseThing, spell: Spell) -> Dock:
        verb, zones = "Use it" if self.thing else "Release it", self.table.zones
        second = self._back() if self.thing else self._something_else()
        note = about(self.table, self.thing) if self.thing else spell.text
        dock = Dock(self._aim_words(command), note, second=second, main=Button(verb))
        if spell.on_creatures and not command.targets:
            return dock._replace(note="Tap a target.")
        if spell.on == "a zone" and zones and not command.zone:
            return dock._replace(note="Tap a zone.")
        # Whether any other spell would do something may be a secret, but a friend's wounds are not.
        mends = (spell.heals, spell.on) == ("mend", "allies")
        if mends or zones:
            warn = aiming_warnings if mends else range_warnings
            aim = Aim(command.targets, command.zone)
            dock = dock._replace(warnings=warn(self.board, self.hero.id, spell, aim))
        return self._ready(dock, command, verb)


def still_stands(common: CommonPart, who: int, choice: Choice) -> bool:
    """Whether a choice is for this turn, and all that it names is still there to see."""
    table, command = common.projection.encounter, choice.command
    if choice.turn != (table.round, table.acting):
        return False
    hero = table.creature(who)
    match command:
        case c.Attack(target, weapon=weapon):
            in_reach = target in common.rows and common.rows[target].state == "standing"
            return in_reach and (weapon or 0) < len(hero.weapons(table.rules))
        case c.Draw(weapon):
            return weapon < len(hero.weapons(table.rules))
        case c.Release() | c.UseThing():
            things = (thing.name for _, thing in using.usable(table, hero))
            has_it = command.name in things if isinstance(command, c.UseThing) else bool(hero.spell)
            zones = ("", *(zone.name for zone in table.zones))
            return has_it and command.zone in zones and common.rows.keys() >= {*command.targets}
    return True
