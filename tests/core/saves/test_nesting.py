"""Nesting is measured before JSON is parsed, and brackets inside strings do not count."""

import json

import pytest

from rip_core.rules import Refusal
from rip_core.saves.text import MAX_NESTING, parse


@pytest.mark.parametrize("text", ["", "\\", '"', '\\"[{', "[" * 40, "]" * 40, "李 😀\n"])
def test_the_limit_is_exact_whatever_the_strings_hold(text):
    deepest = f"[{json.dumps(text, ensure_ascii=False)}," * MAX_NESTING + "1" + "]" * MAX_NESTING
    assert parse(deepest) == json.loads(deepest)
    with pytest.raises(Refusal, match="nested"):
        parse(f"[{deepest}]")


def test_many_brackets_that_are_all_in_a_string_are_no_nesting():
    assert parse(json.dumps("[" * 100)) == "[" * 100
