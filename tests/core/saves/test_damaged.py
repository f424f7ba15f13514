"""10,000 damaged inputs each give a clean refusal or a playable encounter."""

import json
import re
import zlib
from collections import Counter
from random import Random

import pytest

from rip_core.fight import Encounter, apply
from rip_core.fight.commands import Remove
from rip_core.rules import Refusal
from rip_core.rules.records import write
from rip_core.saves import from_file, from_link, player_view, to_file, to_link
from rip_core.saves.compression import DICTIONARY, compress
from rip_core.saves.envelope import seal
from tests.core.playing import MODEL_IDS, random_dice, random_encounter
from tests.core.saves.fights import damaged_data, damaged_text, prove_playable

PARSER_TEXT = re.compile(r"JSON|Error|column|extra fields|invalid|expected|object|\w\[\d|<class")


def busiest_three(seed, model):
    encounter = random_encounter(seed, model, 60)
    by_detail = sorted(encounter.creatures, key=lambda one: len(str(write(one.body))))
    if rest := tuple(one.id for one in by_detail[:-3]):
        encounter, _ = apply(encounter, Remove(rest), random_dice(Random(seed)))
    return encounter


def sealed(kind, data):
    try:
        return seal(kind, compress(data))
    except TypeError:  # a timer too broken to write
        return seal(kind, b"")


def damaged_inputs(encounter, rng):
    file, link = to_file(encounter), to_link(encounter)
    content, view = json.loads(file), write(player_view(encounter, ()))
    packed = compress(content["encounter"])
    inflated = zlib.decompressobj(-15, DICTIONARY).decompress(packed)
    for _ in range(25):
        yield from_file, damaged_text(file.encode(), rng)
        yield from_link, damaged_text(link, rng)
        # The rest have a good checksum, or need none.
        yield from_link, seal("e", damaged_text(packed, rng))
        yield from_link, seal("e", zlib.compress(damaged_text(inflated, rng), wbits=-15))
        yield from_link, sealed("e", damaged_data(content["encounter"], rng))
        yield from_link, sealed("p", damaged_data(view, rng))
        for _ in range(4):
            yield from_file, json.dumps(damaged_data(content, rng))


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_damaged_input_is_refused_or_playable(model):
    rng, results = Random(model), Counter()
    for seed in range(10):
        original = busiest_three(seed, model)
        for reader, data in damaged_inputs(original, rng):
            try:
                found = reader(data)
            except Refusal as refusal:
                if PARSER_TEXT.search(re.sub("(?s)“.*”", "", refusal.in_words())):
                    pytest.fail(refusal.in_words())
                results["refused"] += 1
                continue
            results["read"] += 1
            if isinstance(found, Encounter) and found != original:
                prove_playable(found, rng)
    assert results.total() == 2_500
    assert min(results["refused"], results["read"]) > 150
