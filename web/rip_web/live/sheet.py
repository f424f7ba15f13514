"""The tabs Me, Pack and Rules of a hero's view. Each part is drawn again only when it changes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rip_core.fight import Command, Creature, Encounter
from rip_core.fight.commands import Advance, Equip, Give, UseThing
from rip_core.fight.magic.book import known_spells
from rip_core.fight.magic.mana import mana_of
from rip_core.fight.packs import using
from rip_core.fight.packs.things import PARTY, pack_of
from rip_core.heroes import advancements, callings, points_left
from rip_core.rules import Thing
from rip_core.rules.things import shown
from rip_core.rules.wording import in_points, sentence
from rip_core.views.table import own_view
from rip_web.app.registry import Context
from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.live.docks import Button
from rip_web.live.offers import Offers, RollSkill, SeatView
from rip_web.live.views import CommonPart
from rip_web.ui.creatures import gear
from rip_web.ui.creatures.traits import traits_of
from rip_web.ui.heroes.rolls import rolls_now
from rip_web.ui.packs.things import about, helped_by, icon_of
from rip_web.ui.spells import wording

HANDFUL = 10


class Manage(NamedTuple):
    """Run a command on one's own sheet or pack."""

    command: Command
    words: str
    had: int  # the count or level before, so that a repeated tap does nothing


class SheetParts:
    """The parts of one hero's sheet. They are drawn from the players' projection alone."""

    def __init__(self, session: TableSession, common: CommonPart, who: int, seed: str) -> None:
        self._cache, self._common, self._seed = session.cache, common, seed
        self._is_hidden = session.table.creature(who).hidden
        self.table = table = common.projection.encounter
        self.hero, self.rules = table.creature(who), table.rules

    def parts(self) -> dict[str, SeatView]:
        table, hero, me = self.table, self.hero, self._common.party[self.hero.id]
        own = own_view(self._common.projection, hero.id)
        own = own._replace(conditions=("Hidden",) * self._is_hidden + own.conditions)
        row = me.row._replace(acting=False, next=False, zone=0)
        state = {"row": row, "look": me.look, "own": own, "mana": mana_of(hero, self.rules)}
        around = table.circumstances, table.zones[hero.zone :][:1]
        dice = hero.sheet, hero.body, hero.conditions, row.penalties, around
        packs = hero.counters, table.counters, table.over, self._company()
        drawing: dict[str, tuple[object, Callable[[Offers], Context]]] = {
            "state": (state, lambda _: state),
            "points": ((hero.sheet, table.over), self._points),
            "rolls": (dice, self._rolls),
            "gear": ((dice, hero.weapon), self._gear),
            "pack": (packs, self._packs),
            "rules": (hero.sheet.calling, self._rules),
        }
        return {name: self._part(name, *how) for name, how in drawing.items()}

    def _part(self, name: str, inputs: object, context: Callable[[Offers], Context]) -> SeatView:
        def draw() -> SeatView:
            offers = Offers(self._seed)
            return SeatView(
                render(f"live/sheet_parts/{name}.html", context(offers)), offers.by_token
            )

        always = self.rules, self.table.model, self._seed
        return self._cache.get(f"live {name} {self.hero.id}", (inputs, *always), draw)

    def _points(self, offers: Offers) -> Context:
        """The advancements that the hero can pay for. They are taken between fights."""
        sheet, who = self.hero.sheet, self.hero.id
        left = points_left(sheet, self.rules) if self.table.over and not sheet.extra else 0
        within = [s for s in (advancements(sheet, self.rules) if left > 0 else ()) if s.affordable]
        within.sort(key=lambda each: (not each.is_legal, -each.rating.step))
        taps = (
            Manage(Advance(who, s.rating.name), f"Spend points on {s.rating}", s.rating.level)
            for s in within
        )
        return {
            "left": in_points(left),
            "advancements": list(zip(within, map(offers.token, taps), strict=True)),
        }

    def _rolls(self, offers: Offers) -> Context:
        rolls = rolls_now(self.table, self.hero, unskilled=True)
        return {"rolls": [(each, offers.token(RollSkill(each.name))) for each in rolls]}

    def _gear(self, _offers: Offers) -> Context:
        table, hero = self.table, self.hero
        return {
            "spells": known_spells(hero.sheet, self.rules),
            "wording": wording,
            "table": table,
            "attacks": gear.attacks(table, hero),
            "protection": gear.protection(table, hero),
            "powers": hero.sheet.powers,
            "traits": traits_of(hero.sheet),
            "gear": gear,
        }

    def _rules(self, _offers: Offers) -> Context:
        own = (each for each in callings() if self.hero.sheet.calling in (each.name, *each.also))
        return {"rules": self.rules, "model": self.table.model, "calling": next(own, None)}

    def _company(self) -> list[Creature]:
        """Those whom the hero can hand a thing to or use it on, itself included, if it can act."""
        table, hero = self.table, self.hero
        if not (table.status_of(hero).able and (table.over or table.acting == hero.id)):
            return []
        party = map(table.creature, sorted(self._common.party))
        return [c for c in party if table.over or (c.zone == hero.zone and c.is_present)]

    def _packs(self, offers: Offers) -> Context:
        table, company = self.table, self._company()

        def line(owner: int, thing: Thing) -> object:
            rows: defaultdict[str, list[Button]] = defaultdict(list)
            for head, label, command in self._ways(owner, thing, company) if company else ():
                words = f"{sentence(thing.name)}: {head.lower()} {label}"
                token = offers.token(Manage(command, words, thing.left))
                rows[head].append(Button(label, token, words))
            return thing, icon_of(thing), about(table, thing), rows

        packs = {
            heading: [line(owner, thing) for thing in shown(pack_of(table, owner)) if thing.left]
            for heading, owner in (("Your pack", self.hero.id), ("The party’s pack", PARTY))
        }
        return {"packs": packs, "in_fight": not table.over}

    def _ways(
        self, owner: int, thing: Thing, company: list[Creature]
    ) -> Iterator[tuple[str, str, Command]]:
        """What the hero can do with a thing: a heading, a button's label and its command."""
        who, name = self.hero.id, thing.name
        for label, targets in _targets(self.table, thing, company):
            yield "Use on" if targets else "Use", label, UseThing(name, targets, who)
        if thing.is_gear:
            label = "Put on" if thing.armour else "Take in hand"
            yield "Use", label, Equip(name, who, from_party=not owner)
        others = [(c.name, c.id) for c in company if c.id != who and not c.death]
        amounts = {n: f"{n:,}" for n in (1, HANDFUL) if n < thing.left}
        for amount, words in (amounts | {thing.left: "All" if amounts else "It"}).items():
            if not owner:
                yield "Take", words, Give(name, PARTY, who, amount)
                continue
            for label, to in (*others, ("The party", PARTY)):
                yield f"Give {words.lower()} to", label, Give(name, who, to, amount)


def _targets(
    table: Encounter, thing: Thing, company: list[Creature]
) -> list[tuple[str, tuple[int, ...]]]:
    """Whom a thing can be used on between fights. In a fight it is an action of the turn.

    Only mending is offered by whom it would help. For a poison or a soul, that would tell a secret.
    """
    spell = using.spell_of(thing, table.rules)
    if not (spell and table.over) or spell.on == "enemies":
        return []
    if not spell.on_creatures:
        return [("Use it", ())]
    if spell.cure == "mend":
        helped = helped_by(table, thing, "party")
        return [(c.name, (c.id,)) for c in company if c in helped]
    raises = spell.heals in ("raise", "call back")
    return [(c.name, (c.id,)) for c in company if bool(c.death) == raises]
