"""The backup file. It is as readable as its size limit allows, and packs the rest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rip_core.campaign import Campaign
from rip_core.campaign.lineage import Copy
from rip_core.rules import Refusal, Rules
from rip_core.saves import MAX_BYTES, VERSION, forms
from rip_core.saves.campaigns import reading_campaign, writing_campaign, writing_library_copy
from rip_core.saves.files import BACKUP
from rip_core.saves.library import Item
from rip_core.saves.long_text import laying_out, parsing
from rip_core.saves.packing import MAX_INFLATED, TIGHT, pack, packing, unpack
from rip_core.saves.reading import Data, as_record, inside, read, reading_each
from rip_core.saves.text import dump, size_of
from rip_core.work import Work, in_batches, in_turn, portion
from rip_web.storage.game import State
from rip_web.storage.log import LOST, MOST_INFLATION, Packed, read_chunk, read_entry
from rip_web.storage.record import Label

_MAX_CHUNKS = 100_000
_END = "\n}\n"


class Saved(NamedTuple):
    """A game on its way out, as it is stored."""

    label: Label
    state: list[str] | Campaign  # an encounter's lines, or a campaign
    log: list[Packed]


class Restored(NamedTuple):
    """A game on its way in."""

    label: Label
    state: State
    log: tuple[Packed, ...]


def writing_backup(
    games: list[Saved], library: Copy[Item], rules: Rules | None, unreadable: dict[str, str]
) -> Work[tuple[str, bool]]:
    """The file, and whether all of every log is in it."""
    head = {"format": BACKUP, "version": VERSION, "house_rules": rules and forms.write_rules(rules)}
    shelves = (yield from portion(writing_library_copy(library), 0, 0.05)).items()
    kinds = [f'"{kind}": {_rows(list(map(dump, rows)))}' for kind, rows in shelves]
    lines = [f"{dump(key)}: {dump(value)}," for key, value in head.items()]
    lines.append('"library": {\n' + ",\n".join(kinds) + "\n},")
    lines.append(f'"unreadable": {dump(unreadable)},')
    start = "\n".join(("{", *lines, '"encounters": '))
    bodies = yield from portion(in_turn(games, lambda game: _writing_body(game.state)), 0.05, 0.2)
    stretches = in_batches(games, lambda game: [dump(chunk._asdict()) for chunk in game.log])
    logs = yield from portion(stretches, 0.2, 0.25)

    def entry(at: int) -> str:
        label, state, _ = games[at]
        noun = "campaign" if isinstance(state, Campaign) else "encounter"
        return f'{dump(label._asdict())[:-1]},\n"{noun}": {bodies[at]},\n"log": {_rows(logs[at])}}}'

    def measuring() -> Work[int]:
        sizes = yield from in_batches(range(len(games)), lambda at: size_of(entry(at)))
        return MAX_BYTES - sum(sizes) - size_of(start + _rows([""] * len(games)) + _END)

    room = yield from portion(measuring(), 0.25, 0.3)
    if room < 0 and sum(map(size_of, bodies)) <= MAX_INFLATED:
        packed = yield from portion(in_turn(bodies, lambda body: packing(body, TIGHT)), 0.3, 0.4)
        bodies = list(map(dump, packed))
        room = yield from portion(measuring(), 0.4, 0.4)
    # Only a store far past its budget comes to this. The encounters matter more than old logs.
    complete = room >= 0
    while room < 0 and any(logs):
        room += len(max(logs, key=len).pop(0))
    if room < 0:
        raise Refusal("There is too much here for one backup. Export the encounters one by one.")
    if complete:
        yield from portion(_spelling_out(games, logs, room), 0.4, 0.9)
    entries = yield from portion(in_batches(range(len(games)), entry), 0.9, 1)
    listed = _rows(entries)
    yield 1
    return f"{start}{listed}{_END}", complete


def _spelling_out(games: list[Saved], logs: list[list[str]], room: int) -> Work[None]:
    """Unpack stretches of log for as long as there is room."""
    places = [
        (game, log, at) for game, log in zip(games, logs, strict=True) for at in range(len(log))
    ]
    for done, (game, log, at) in enumerate(places):
        yield done / len(places)
        try:
            plain = _rows(unpack(game.log[at].packed).split("\n"))
        except Refusal:
            continue
        room -= size_of(plain) - len(log[at])
        if room < 0:
            return
        # A damaged entry is restored as it came, and must not spoil the file around it.
        if (yield from portion(_checking_json(plain), done / len(places), done / len(places))):
            log[at] = plain


def _checking_json(text: str) -> Work[bool]:
    try:
        [[[[_]]]] = yield from parsing(f"[[[[{text}]]]]")  # as deep as it will lie
    except ValueError:
        return False
    return True


def _writing_body(state: list[str] | Campaign) -> Work[str]:
    if isinstance(state, Campaign):
        data = yield from portion(writing_campaign(state), 0, 0.7)
        return (yield from portion(laying_out(data, indented=False, level=1), 0.7, 1))
    fields, rules, *creatures = state
    return f'{fields[:-1]},\n"rules": {rules},\n"creatures": {_rows(creatures)}}}'


def _rows(rows: list[str]) -> str:
    return "[\n  {}\n]".format(",\n  ".join(rows)) if rows else "[]"


def reading_games(content: Data) -> Work[list[Restored | Refusal]]:
    """Each game, or what is wrong with it: one bad game must not hold back the rest."""
    games = content.get("encounters")
    if not isinstance(games, list):
        raise Refusal("must be a list", "encounters")
    room = MAX_INFLATED

    def reading(fields: Data) -> Work[Restored]:
        nonlocal room
        noun = "campaign" if "campaign" in fields else "encounter"
        body, log = fields.pop(noun, None), fields.pop("log", [])
        if isinstance(body, str):
            # Charged in full first, so that a run of bombs is not inflated one by one.
            allowed, room = room, room - min(room, MAX_BYTES)
            text = unpack(body, allowed)
            room = allowed - size_of(text)
            body = yield from portion(parsing(text), 0, 0.2)
        read_state: Work[State] = (
            reading_campaign(body) if noun == "campaign" else forms.reading_encounter(body)
        )
        state = yield from portion(read_state, 0.2, 0.7)
        return Restored(read(fields, Label), state, (yield from portion(reading_log(log), 0.7, 1)))

    def trying(at: int) -> Work[Restored | Refusal]:
        game, games[at] = games[at], None  # freeing them all at once would be a freeze of its own
        try:
            with inside(f"encounters[{at}]"):
                return (yield from reading(dict(as_record(game))))
        except Refusal as refusal:
            return refusal

    return (yield from in_turn(range(len(games)), trying))


def reading_log(data: object) -> Work[tuple[Packed, ...]]:
    return reading_each(data, "log", _read_stretch, _MAX_CHUNKS, 1)


def _read_stretch(data: Any) -> Packed:
    if isinstance(data, list):
        data = {"entries": len(data), "packed": pack("\n".join(map(dump, data)), 6)}
    stretch = read(data, Packed)
    if not stretch.packed.isascii():
        raise Refusal("is damaged", "packed")
    return stretch


class LostEntries:
    """Counts the entries that cannot be read, as far as `MAX_INFLATED` of log."""

    def __init__(self) -> None:
        self.count, self._room = 0, MAX_INFLATED

    def counting(self, log: Sequence[Packed]) -> Work[None]:
        for at, (entries, packed) in enumerate(log):
            if self._room < 0:
                return
            lines, bad = read_chunk(packed, entries), 0
            for line in lines:
                bad += read_entry(line) is LOST
                yield at / len(log)
            self.count += bad
            self._room -= len(packed) * MOST_INFLATION if bad else sum(map(len, lines))
