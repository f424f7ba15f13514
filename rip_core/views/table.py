"""The table as players see it. Only what is named here is copied into their view."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from rip_core.damage import MODELS, timers
from rip_core.damage.model import Healing, Signs, Status
from rip_core.dice import Answers, Unanswered
from rip_core.fight import Creature, Encounter, Zone
from rip_core.fight.badges import badges, zone_notes
from rip_core.fight.commands.roster import leave
from rip_core.fight.conditions.effects import Conditions
from rip_core.fight.mobs import mobs
from rip_core.fight.state.board import Board
from rip_core.fight.turns.turns import settle_turn
from rip_core.rules.events import Event
from rip_core.rules.things import Pack, shown
from rip_core.rules.wording import dice_change, moment, sentence
from rip_core.views.allowed import may_know_work
from rip_core.views.log import lines
from rip_core.views.names import UNNAMED_FIGHT, UNNAMED_SCENE, renumbered
from rip_core.views.records import MAX_TAGS, Item, PlayerView, Row, ShownZone, Spot, Words

# By id: the emblem, the colour, the body plan and the figure.
Looks = Callable[[Iterable[Creature]], Mapping[int, tuple[str, str, str, str]]]


class Projection(NamedTuple):
    """The players' view, with the encounter behind it. Only the view may leave the GM's device."""

    view: PlayerView
    encounter: Encounter  # with no hidden creature or secret condition, and the players' names

    @property
    def ids(self) -> list[int]:
        return [creature.id for creature in self.encounter.creatures]


class OwnView(NamedTuple):
    """What a player sees of their own hero, beyond its row."""

    gear: tuple[str, ...]
    harm: tuple[Words, ...]
    conditions: tuple[str, ...]
    healing: Healing


def player_view(
    encounter: Encounter, events: Iterable[Event], looks: Looks | None = None
) -> PlayerView:
    """The view of an encounter, from its latest events given oldest first."""
    return project(encounter, events, looks).view


def project(
    encounter: Encounter, events: Iterable[Event], looks: Looks | None = None, viewer: int = 0
) -> Projection:
    """The view for all players or, with a `viewer`, for the player of that hidden hero."""
    if viewer:
        encounter = _with_each(encounter, lambda c: c._replace(hidden=c.hidden and c.id != viewer))
    names = renumbered(encounter)
    encounter = _with_each(
        encounter,
        lambda c: c._replace(sheet=c.sheet._replace(name=names[c.id])) if c.id in names else c,
    )
    encounter, ahead = _without_hidden(without_secrets(encounter))
    if not encounter.round:
        encounter = _before_the_fight(encounter)
    seen = {creature.id: creature for creature in encounter.creatures}
    statuses = {who: encounter.status_of(creature) for who, creature in seen.items()}
    coming = () if encounter.over else (*encounter.waiting, *seen)
    free = {who for who in seen if statuses[who].able and encounter.gets_turn(seen[who])}
    up_next = next((who for who in coming if who in free), 0)
    mob_of = {who: n for n, mob in enumerate(mobs(seen.values()), 1) for who in mob.members}
    drawn = looks(map(_without_abilities, seen.values())) if looks else {}
    rows = []
    for who, creature in seen.items():
        emblem, colour, _, figure = drawn.get(who, ("", "", "", ""))
        row = _row(encounter, creature, statuses[who], up_next)
        row = row._replace(emblem=emblem, colour=colour, drawn_as=figure)
        rows.append(row._replace(mob=mob_of.get(who, 0)))
    log = lines((*events, *ahead), set(seen), names, mob_of, viewer)
    time = moment(encounter.now)
    around = tuple(f"{sentence(b.side)}: {b.text}" if b.side else b.text for b in badges(encounter))
    unnamed = UNNAMED_FIGHT if encounter.round else UNNAMED_SCENE
    name = encounter.name if encounter.name_shown else unnamed
    view = PlayerView(
        name, encounter.round, time, encounter.over, encounter.model, tuple(rows), log, around
    )
    zones = tuple(ShownZone(zone.name, zone_notes(encounter, zone)) for zone in encounter.zones)
    view = view._replace(zones=zones, pack=_items(encounter.counters), shown=encounter.shown)
    return Projection(view, encounter)


def own_view(projection: Projection, who: int) -> OwnView:
    """The details of one hero that only its own player is shown."""
    encounter, row = projection.encounter, projection.view.rows[projection.ids.index(who)]
    hero, rules = encounter.creature(who), encounter.rules
    gear = [hero.in_hand(rules).name, *(piece.name for piece in hero.sheet.armour)]
    doing = _doing(encounter, hero)
    return OwnView(
        tuple(map(sentence, gear + ["shield"] * hero.sheet.shield)),
        row.tags[len(doing) :],
        tuple(words.text for words in doing),
        () if hero.death else MODELS[encounter.model].healing(hero.body, rules, encounter.now),
    )


def _with_each(encounter: Encounter, change: Callable[[Creature], Creature]) -> Encounter:
    return encounter._replace(creatures=tuple(map(change, encounter.creatures)))


def _without_abilities(creature: Creature) -> Creature:
    """A foe without its skills, weapons and spells, so that its emblem cannot give them away."""
    if creature.sheet.side == "party":
        return creature
    return creature._replace(sheet=creature.sheet._replace(skills=(), weapons=(), spells=()))


def _before_the_fight(encounter: Encounter) -> Encounter:
    """A scene with no sign that it may come to blows: it has no zones, and nobody is a foe."""

    def at_peace(creature: Creature) -> Creature:
        sheet = creature.sheet
        sheet = sheet._replace(side="others") if sheet.side == "foes" else sheet
        return creature._replace(sheet=sheet, zone=0)

    return _with_each(encounter._replace(zones=()), at_peace)


def _open(conditions: Conditions) -> Conditions:
    return tuple(condition for condition in conditions if not condition.secret)


def without_secrets(encounter: Encounter) -> Encounter:
    """The encounter as it would be with no secret conditions."""
    holders: tuple[Creature | Zone, ...] = (*encounter.creatures, *encounter.zones)
    held = (encounter.circumstances, *(each.conditions for each in holders))
    if not any(condition.secret for conditions in held for condition in conditions):
        return encounter
    encounter = _with_each(encounter, lambda c: c._replace(conditions=_open(c.conditions)))
    zones = tuple(zone._replace(conditions=_open(zone.conditions)) for zone in encounter.zones)
    encounter = encounter._replace(circumstances=_open(encounter.circumstances), zones=zones)
    if encounter.begun:
        return encounter
    board = Board(encounter, Answers())
    settle_turn(board)  # who goes first must not tell
    return board.encounter()


def _without_hidden(encounter: Encounter) -> tuple[Encounter, list[Event]]:
    """The encounter as it would be without its hidden creatures, and what would have happened.

    On a hidden creature's turn, that is one turn ahead of the GM, and perhaps a round.
    """
    hidden = [creature.id for creature in encounter.creatures if creature.hidden]
    if not hidden:
        return encounter, []
    board = Board(encounter, Answers())
    leave(board, hidden)
    for creature in list(board.creatures.values()):
        if creature.death:  # soul rolls are secret, so they must not hold anything up
            board.change(creature.id, death=creature.death._replace(soul="none", sunrise=None))
    rest = board.encounter()
    board = Board(rest, Answers())
    try:
        settle_turn(board)
    except Unanswered:
        # A roll or a ruling cannot be foretold, so the round turns with the timers held back.
        held = tuple(timers.delayed(one, rest.rules.cycle_seconds) for one in rest.creatures)
        board = Board(rest._replace(creatures=held), Answers())
        board.agenda.clear()
        board.regenerating = frozenset()
        board.rules = rest.rules._replace(condition_list=())  # so that none asks for a roll
        settle_turn(board)
    return board.encounter(), board.events


def _row(encounter: Encounter, creature: Creature, status: Status, up_next: int) -> Row:
    sheet = creature.sheet
    signs = MODELS[encounter.model].signs(creature.body, sheet, encounter.rules, encounter.now)
    acting = creature.id == encounter.acting
    row = Row(sheet.name, sheet.side, acting, creature.id == up_next and not acting, status.state)
    row = row._replace(body_plan=sheet.body_plan, zone=creature.zone)
    tags = _doing(encounter, creature)
    if sheet.side != "party":
        is_gone = creature.death or creature.fled
        if signs.looks not in (Signs().looks, status.state) and not is_gone:
            tags.append(Words(sentence(signs.looks), "damaged"))
        return row._replace(tags=tuple(tags))
    # The tone of a disguised tag would tell what it is, and its repeats would count the causes.
    tags += (
        Words(t.for_players, "warning") if t.for_players else Words(t.text, t.tone)
        for t in signs.tags
    )
    disguised = {Words(tag.for_players, "warning") for tag in signs.tags if tag.for_players}
    tags = [tag for at, tag in enumerate(tags) if tag not in disguised or tag not in tags[:at]]
    return row._replace(
        tags=tuple(tags[:MAX_TAGS]),
        figure=tuple(Spot(place, tone) for place, tone in signs.figure),
        pack=_items(creature.counters),
        penalties=() if creature.death else _penalties(status)[:MAX_TAGS],
    )


def _items(pack: Pack) -> tuple[Item, ...]:
    return tuple(Item(thing.counted, thing.note) for thing in shown(pack))


def _doing(encounter: Encounter, creature: Creature) -> list[Words]:
    """The tags for a creature's activity and conditions."""
    doing = []
    if work := creature.work:
        known = may_know_work(creature.sheet.side, work.kind)
        doing.append(sentence(work.doing if known else work.kind))
    doing += ["Holding"] * creature.holding + ["Loses next action"] * creature.loses_action
    held = () if creature.death or creature.fled else badges(encounter, creature)
    return [*map(Words, doing), *(Words(badge.text, "warning") for badge in held)]


def _penalties(status: Status) -> tuple[str, ...]:
    dice = (
        f"{m.for_players or m.label}: {dice_change(m.dice)}{use}"
        for use, penalties in (("", status.penalties), (" to attack", status.attack_penalties))
        for m in penalties
    )
    return (*dice, *["Skills halved"] * status.skills_halved)
