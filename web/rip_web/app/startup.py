"""What can be done before the GM's first tap: the first paint, and warming up."""

from collections.abc import Iterator
from random import Random
from time import time
from typing import get_args

from rip_core.fight import Command, Encounter
from rip_core.rules.records import converter
from rip_web.app import registry
from rip_web.app.dispatch import App, Frame
from rip_web.forms.form import Typed
from rip_web.storage import Repository
from rip_web.storage.store import Backend

# An action, alone or with what has been typed into the open dialog.
Tap = str | tuple[str, Typed]


def _screens(*names: str) -> tuple[str, ...]:
    return tuple(f"go?to={name}" for name in names)


def _dialogs(*names: str) -> tuple[str, ...]:
    return (*(f"show?dialog={name}" for name in names), "close")


# Played after every start, to load the code and data that the GM's first taps would wait for.
FIRST_TAPS: tuple[Tap, ...] = (
    "begin",
    "sample",
    "run?is=Attack&target=5",
    "flip?modifier=position",
    "answer?key=attack:1&number=6",
    "roll-all",
    "run?is=NextTurn",
    "undo",
    *_dialogs("conditions", "volley&who=7", "add", "add-sheet"),
    *_screens("creature&topic=5", "party", "time", "log"),
)
# The other screens. Only the worker that makes the snapshot plays these, as it holds up no tap.
SNAPSHOT_TAPS: tuple[Tap, ...] = (
    "sample",
    "run?is=Attack&target=5",
    "more-chips",
    "roll-all",
    *_dialogs("why", "change", "menu", "act", "harm", "order", "several", "share", "show-words"),
    *("show?dialog=share&part=1", "idle", "close"),  # the QR code is made when idle
    *_dialogs("edit&who=1", "state&who=1", "wound&who=1&place=torso"),
    "undo",
    "redo",
    "show?dialog=conditions&among=5",
    ("set-condition?name=Prone", {}),
    "unfold-rows?who=5&on=1",
    'start-volley?who=7&picks={"targets":[1,2]}',
    "roll-all",
    "show?dialog=add",
    ("add-lines", {"text": "2 orcs\nGuard: sword, chain"}),
    *_screens("dice", "house", "rules", "library", "library&topic=bestiary", "forecast"),
    "idle",
    *_screens("start", "backup"),
    "back-up",
    *("sample", "show?dialog=zones", ("set-zones", {"text": "Road, Ridge (in cover)"})),
    *("run?is=Attack&target=5", "roll-all", *_dialogs("zone", "teach&who=4")),
    *("start-spell?who=4&name=Thunderclap", "aim-spell?among=5 6", "close"),
    *("sample?model=basic", "run?is=Attack&target=4", "roll-all"),
    *("sample?model=standard", "run?is=Attack&target=4", "roll-all"),
    *("sample?model=progressive", "run?is=Attack&target=4", "roll-all"),
    *_dialogs("new-campaign"),
    "sample-campaign",
    "open-scene?scene=sample3",
    *_dialogs("passage", "edit-test", "edit-trap", "timing"),
    "play-scene?scene=sample3",
    *_dialogs("any-test"),
    "start-fight",
    "run?is=NextTurn",
    "end-fight",
    *_dialogs("aid", "tend"),
    "run?is=EndScene",
    "run?is=Skip&seconds=3600",
    *_screens("journal", "write", "scenes", "party"),
    *_dialogs("evening", "recap"),
)


def _throwaway(storage: Backend) -> App:
    return App(Repository(storage, time), "", Random(0))


def first_paint() -> str:
    """The start screen as a first visit sees it, for the build to put in the page."""
    return _throwaway({}).handle({"do": "begin"}).html or ""


def play_taps(taps: tuple[Tap, ...]) -> Iterator[Frame]:
    """Send taps to an app with a throwaway store, then reopen that store as a later visit would."""
    storage: Backend = {}
    app = _throwaway(storage)
    for tap in taps:
        if isinstance(tap, str):
            yield app.handle({"do": tap})
        else:
            yield app.handle(
                {"do": tap[0], "form": [*app.session.forms.by_name][-1], "fields": tap[1]}
            )
    yield _throwaway(storage).handle({"do": "begin"})


def warm_up_when_idle() -> Iterator[bool]:
    """Play `FIRST_TAPS` one at a time. Even after a snapshot, this has the browser compile wasm."""
    return (False for _ in play_taps(FIRST_TAPS))


def warm_up() -> None:
    """Load and cache everything that is worth holding in the memory snapshot."""
    for taps in (FIRST_TAPS, SNAPSHOT_TAPS):
        list(play_taps(taps))
    registry.read_signatures()
    for record in (Encounter, *get_args(Command)):
        converter.get_structure_hook(record)
        converter.get_unstructure_hook(record)
