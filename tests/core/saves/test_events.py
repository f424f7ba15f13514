"""Events as a log stores them."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.fight import apply, sample
from rip_core.rules import Refusal
from rip_core.saves.events import read_events, write_event
from rip_core.saves.text import dump, parse
from tests.core.playing import MODEL_IDS, random_command, random_dice

STORED = [
    "Ann hits Bo: Damaged head.", 60, 2, "Bleed 1.", "damaged", True, [2, 1],
    [["Attack", 5, [5, 1], 1, True, "attack", "2d6kh1"]],
    [["It lands on the head", "place", "source"]],
    "hit", "wounded", {"who": "Bo", "other": "Ann", "place": "head", "bleed": 1}, [13, 26],
]  # fmt: skip


def stored(events):
    return parse(dump([write_event(event) for event in events]))


@pytest.mark.parametrize("model", MODEL_IDS)
def test_events_come_back_as_they_were(model):
    rng, encounter = Random(1), sample(model)
    for _ in range(300):
        events = ()
        with suppress(Refusal):
            encounter, events = apply(encounter, random_command(encounter, rng), random_dice(rng))
        assert read_events(stored(events)) == events


def test_the_stored_form_stays_as_it_is():
    [event] = read_events([STORED])
    assert (event.at, event.round, event.kind, event.outcome) == (60, 2, "hit", "wounded")
    assert (event.parts[1], event.facts.place) == ("Damaged head.", "head")
    assert (event.rolls[0].dice, event.why[0].rule) == ("2d6kh1", "place")
    assert stored([event._replace(involved=(1, 2))]) == [[*STORED, [1, 2], 0]]


def test_an_event_of_text_alone_still_opens():
    old = [{"text": "Ann misses Bo.", "at": 60, "rolls": [{"label": "Attack", "value": 1}]}]
    [event] = read_events(old)
    assert (event.kind, event.parts) == ("", ("Ann misses Bo.", "", ""))
    assert read_events(stored([event])) == (event,)


@pytest.mark.parametrize("column", range(len(STORED)))
@pytest.mark.parametrize("damage", [None, [[[]]], {"nonsense": 1}])
def test_a_damaged_row_is_refused(column, damage):
    with pytest.raises(Refusal):
        read_events([[*STORED[:column], damage, *STORED[column + 1 :]]])


@pytest.mark.parametrize("entry", [7, [7], [[]], [[*STORED, 0]]])
def test_what_is_no_event_is_refused(entry):
    with pytest.raises(Refusal):
        read_events(entry)
