"""What differs between two versions of one thing, in a few words for each."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

from rip_core.campaign import told
from rip_core.campaign.house_rules import value_in
from rip_core.campaign.parts import Line, Note
from rip_core.campaign.records import Scene, Written
from rip_core.damage import MODELS
from rip_core.fight import Creature, Encounter
from rip_core.fight.badges import badges
from rip_core.rules.lists import relisted
from rip_core.rules.things import listed
from rip_core.rules.wording import moment, plural, sentence, span

Pair = tuple[str, str]  # of our version, and of theirs
SHOWN = 8
FIGHTS_NAMED = 3
TEXT_SHOWN = 160
_LEAD_IN = 20  # characters before the place where two long texts part
# Fields that the GM does not edit, and those that only hold others and so need no word.
_UNSEEN = frozenset(("id", "listed", "number", "last_id", "rules", "now", "retired", "never_seen"))
_WORDLESS = frozenset((
    "foes", "creatures", "sheet", "body", "skills", "attributes", "weapons", "armour", "blows",
    "powers", "traits", "counters", "conditions", "circumstances", "level", "left",
))  # fmt: skip


def differences(ours: Any, theirs: Any) -> Pair:
    """How our version differs and how theirs does, each with one fact to a line."""
    pairs = list(islice(_pairs(ours, theirs), SHOWN + 1))
    pairs[SHOWN:] = [("and more", "and more")] * len(pairs[SHOWN:])
    own, other = ("\n".join(sentence(pair[at]) for pair in pairs if pair[at]) for at in (0, 1))
    return own, other


def excerpt(text: str, start: int = 0) -> str:
    end = start + TEXT_SHOWN
    return text and f"“{'…' * bool(start)}{text[start:end]}{'…' * bool(text[end:])}”"


def _pairs(ours: Any, theirs: Any) -> Iterator[Pair]:
    match ours:
        case Line():
            return _of_lines(ours, theirs)
        case Note():
            return _of_values(ours.text, theirs.text)
        case Written(sheet=None):
            return _of_values(value_in(ours.rules, ours.part), value_in(theirs.rules, ours.part))
        case Written(sheet=sheet) if sheet:
            return _of_values(sheet, relisted(theirs.sheet, theirs.rules, ours.rules))
        case Scene():
            return _of_fights(ours, theirs)
    return _of_values(ours, theirs)


def _of_fights(ours: Scene, theirs: Scene) -> Iterator[Pair]:
    if ours.heroes and theirs.heroes:
        theirs = theirs.for_party(ours.heroes)
    yield from _of_values(ours.foes, theirs.foes)
    for field in ("read_aloud", "notes", "tests", "traps"):
        yield from _of_values(getattr(ours, field), getattr(theirs, field), field.replace("_", " "))
    if ours.time_of_day != theirs.time_of_day:
        yield _when(ours), _when(theirs)
    if ours.takes != theirs.takes:
        yield f"takes {span(ours.takes)}", f"takes {span(theirs.takes)}"
    if ours.number != theirs.number:
        yield "in one place in the list", "in another"
    if ours.sitting_out != theirs.sitting_out:
        own, other = (len(fight.sitting_out) for fight in (ours, theirs))
        yield f"{own} sitting out", f"{other} {'others ' * (own == other)}sitting out"
    if ours.places != theirs.places:
        yield "the party placed one way", "the party placed another way"


def _when(scene: Scene) -> str:
    hour = scene.time_of_day
    return "at any hour" if hour is None else f"at {moment(hour).partition(', ')[2]}"


def _of_values(ours: Any, theirs: Any, about: str = "") -> Iterator[Pair]:
    """Any two values of one kind, followed down to the figures that differ."""
    if ours == theirs:
        return
    if type(ours) is type(theirs) and hasattr(ours, "_fields"):
        for field, own, other in zip(ours._fields, ours, theirs, strict=True):
            if field not in _UNSEEN:
                word = "" if field in _WORDLESS else field.replace("_", " ")
                yield from _of_values(own, other, f"{about} {word}".strip())
    elif type(ours) is tuple and type(theirs) is tuple:
        yield from _of_lists(_by_name(ours), _by_name(theirs), about)
    else:
        texts = isinstance(ours, str) and isinstance(theirs, str)
        alike = sum(takewhile(bool, map(str.__eq__, ours, theirs))) if texts else 0
        start = alike - _LEAD_IN if alike > TEXT_SHOWN - _LEAD_IN else 0
        yield f"{about} {_value(ours, start)}".strip(), f"{about} {_value(theirs, start)}".strip()


def _of_lists(ours: dict[str, Any], theirs: dict[str, Any], about: str) -> Iterator[Pair]:
    for name in ours | theirs:
        named = f"{about} {name}".strip()
        if name in ours and name in theirs:
            yield from _of_values(ours[name], theirs[name], about if name == "row 1" else named)
        else:
            yield (named, f"no {named}") if name in ours else (f"no {named}", named)
    own, other = [n for n in ours if n in theirs], [n for n in theirs if n in ours]
    for first, rival in zip(own, other, strict=True):
        if first != rival:
            yield f"{first} before {rival}", f"{rival} before {first}"
            break


def _by_name(items: tuple[Any, ...]) -> dict[str, Any]:
    """Items with no name, or with the name of an earlier one, go by their position."""
    found: dict[str, Any] = {}
    for at, item in enumerate(items, 1):
        name = getattr(item, "name", "" if isinstance(item, tuple) else str(item))
        found[name if name and name not in found else f"{name or 'row'} {at}"] = item
    return found


def _value(value: object, start: int) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):
        return excerpt(value, start) or "none"
    if isinstance(value, tuple):
        return getattr(value, "name", "set")
    return "none" if value is None else str(value)


def _of_lines(ours: Line, theirs: Line) -> Iterator[Pair]:
    shared = ours.shared_with(theirs)
    own, other = _facts(ours, shared), _facts(theirs, shared)
    for facts, line, rival in ((own, ours, theirs), (other, theirs, ours)):
        for retired in rival.retired:
            if retired.key in dict(line.play.heroes).values():
                facts[retired.key] = facts[retired.key].replace(": ", ": in the party, ", 1)
    # A hero whom only one side has was added, and will be at either table.
    pairs = [(own[key], other[key]) for key in own if own[key] != other.get(key, own[key])]
    if not pairs:
        pairs = [*_of_values(ours.play.table, theirs.play.table)]
        pairs += _of_values(_story(ours, shared), _story(theirs, shared), "in the journal")
    steps = (f"{plural(line.play.steps, 'step')} to the same end" for line in (ours, theirs))
    yield from pairs or [(next(steps), next(steps))]


def _story(line: Line, shared: int) -> str:
    entries = (*line.journal[shared:], line.play.entry_so_far())
    return " ".join(sentence for entry in entries for sentence in told(entry))


def _facts(line: Line, shared: int) -> dict[str, str]:
    """The state of a line of play, and its fights after the first `shared` entries."""
    play, table = line.play, line.play.table
    ended = (*line.journal[shared:], *[play.entry] * table.over)
    fights = [entry.name for entry in ended if entry.kind == "fight"]
    scenes = [entry.name for entry in ended if entry.kind == "scene"]
    fought = plural(len(fights), "fight") if fights[FIGHTS_NAMED:] else ", ".join(fights)
    facts = {
        "fought": f"fought {fought}" if fights else "no fight finished",
        "played": f"played {', '.join(scenes[-FIGHTS_NAMED:])}" if scenes else "",
        "stage": stage(table) if play.entry.kind == "fight" else "between fights",
        "model": MODELS[table.model].name,
        "clock": moment(table.now),
    }
    facts |= {key: _hero(table, table.creature(who)) for who, key in play.heroes}
    facts |= {retired.key: f"{retired.hero.name}: retired" for retired in line.retired}
    foes = (c for c in table.creatures if c.sheet.side == "foes" and table.status_of(c).able)
    return facts | {
        "foes": f"{plural(sum(1 for _ in foes), 'foe')} standing" * (play.entry.kind == "fight"),
        "turn": f"{table.creature(table.acting).name} to act" if table.acting else "",
        "pack": listed(table.counters) or "nothing in the party’s pack",
        "prisoners": _named(table, play.prisoners, "held prisoner"),
        "bystanders": _named(table, play.bystanders, "standing by"),
    }


def _named(table: Encounter, ids: tuple[int, ...], role: str) -> str:
    return f"{', '.join(table.creature(who).name for who in ids) or 'nobody'} {role}"


def stage(table: Encounter) -> str:
    return f"{table.name}, {'over' if table.over else f'round {table.round}'}"


def _hero(table: Encounter, hero: Creature) -> str:
    status = table.status_of(hero)
    signs = MODELS[table.model].signs(hero.body, hero.sheet, table.rules, table.now)
    words = [] if status.able else [status.state]
    if not hero.death:
        words += (tag.text.lower() for tag in signs.tags)
        words += (badge.name.lower() for badge in badges(table, hero))
        words += (thing.counted for thing in hero.counters)
    return f"{hero.name}: {', '.join(words) or 'unhurt'}"
