"""Pools and notation against two independent libraries."""

import random
from fractions import Fraction

import d20
import icepool
import pytest
from icepool import d

from rip_core.dice import parse, pool


def chances(die: icepool.Die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items()}


@pytest.mark.parametrize("step", range(-12, 13))
def test_pools_agree_with_icepool(step):
    dice = d(6).pool(abs(step) + 1)
    kept = dice.highest(1) if step >= 0 else dice.lowest(1)
    assert pool(step).distribution() == chances(kept.sum())


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("2d6+1", 2 @ d(6) + 1),
        ("d8+d6", d(8) + d(6)),
        ("d%", d(100)),
        ("d3-2", d(3) - 2),
        ("30d12", 30 @ d(12)),
        ("4d6kh3", d(6).highest(4, 3)),
        ("12d10kl5", d(10).lowest(12, 5)),
        ("20d20kh19", d(20).highest(20, 19)),
        ("5d8kh2-3d4kl2+d6-7", d(8).highest(5, 2) - d(4).lowest(3, 2) + d(6) - 7),
    ],
)
def test_notation_agrees_with_icepool(text, die):
    assert parse(text).distribution() == chances(die)


@pytest.mark.parametrize(
    "text", ["2d6+1", "3d6kh1", "2d6kl1", "d8+d6", "4d6kh3-2", "d20-d4", "5d8kh2-3d4kl2+7"]
)
def test_the_same_faces_give_the_same_total_as_d20(text, monkeypatch):
    rng = random.Random(text)
    for _ in range(100):
        total, faces = parse(text).throw(rng)
        left = list(faces)
        monkeypatch.setattr(random, "randrange", lambda _sides, left=left: left.pop(0) - 1)
        assert d20.roll(text).total == total
        assert not left
