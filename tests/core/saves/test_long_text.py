"""JSON taken a piece at a time is what it is when taken whole, wherever the pieces end."""

import json
from random import Random

import pytest

from rip_core.rules import Refusal
from rip_core.saves import long_text
from rip_core.saves.text import MAX_NESTING, dump, dump_indented, parse
from rip_core.work import finish

PLAIN = (0, -12, 3.0, 1e-7, True, None, "", "\\", '"', '\\"[{', "[" * 40, "李 😀\n", [], {})


def some_data(rng, depth=5):
    if not depth or rng.random() < 0.25:
        return rng.choice(PLAIN)
    parts = [some_data(rng, depth - 1) for _ in range(rng.randrange(4))]
    return parts if rng.random() < 0.5 else {f'{n}"]': part for n, part in enumerate(parts)}


def outcome(read, text):
    try:
        return repr(read(text))
    except Refusal as refusal:
        return refusal.reason


@pytest.mark.parametrize("most", [3, 1_000])
def test_whole_and_damaged_texts_read_the_same_in_pieces(most, monkeypatch):
    rng = Random(most)
    monkeypatch.setattr(long_text, "_MOST_TAKEN_APART", most)
    for _ in range(400):
        monkeypatch.setattr(long_text, "PIECE", rng.randrange(1, 40))
        text = json.dumps(some_data(rng), ensure_ascii=False, indent=rng.choice((None, 1)))
        at = rng.randrange(len(text))
        for tried in (text, text[:at], f"{text} 1"):
            assert outcome(lambda t: finish(long_text.parsing(t)), tried) == outcome(parse, tried)
        damaged = text[:at] + rng.choice(("", ",", "]", ":")) + text[at + 1 :]
        found = outcome(lambda t: finish(long_text.parsing(t)), damaged)
        # Versions of Python put a stray comma on different lines.
        assert found.partition(" line")[0] == outcome(parse, damaged).partition(" line")[0]


def test_nesting_is_counted_across_pieces(monkeypatch):
    monkeypatch.setattr(long_text, "PIECE", 5)
    deepest = '["\\\\",' * MAX_NESTING + "1" + "]" * MAX_NESTING
    assert finish(long_text.parsing(deepest)) == json.loads(deepest)
    with pytest.raises(Refusal, match="nested"):
        finish(long_text.parsing(f"[{deepest}]"))


def test_a_text_laid_out_in_pieces_is_the_same_text():
    rng = Random(0)
    for data in (some_data(rng) for _ in range(100)):
        assert finish(long_text.laying_out(data, indented=True)) == dump_indented(data)
        assert finish(long_text.laying_out(data, indented=False)) == dump(data)
