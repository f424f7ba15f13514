import re
import textwrap
import zlib
from random import Random
from urllib.parse import quote

import pytest

from rip_core.fight import new_encounter, sample
from rip_core.fight.commands import AddCreatures
from rip_core.rules import Refusal, Sheet
from rip_core.saves import MAX_BYTES, Newer, from_link, to_link
from rip_core.saves.compression import compress
from rip_core.saves.envelope import seal
from rip_core.saves.more_words import MORE_WORDS
from tests.core.playing import MODEL_IDS
from tests.core.saves.fights import run, thirty_wounded


def address():
    return f"https://table.test/RIP2e/#{to_link(sample())}"


@pytest.mark.parametrize("model", MODEL_IDS)
def test_links_are_short(model):
    assert len(to_link(sample(model))) <= 450
    for seed in range(4):
        assert len(to_link(thirty_wounded(seed, model, all_different=seed % 2))) <= 1_800


def test_the_words_that_format_3_adds_to_the_dictionary_are_frozen():
    assert zlib.crc32(MORE_WORDS) == 0x2C38AF95


def test_a_payload_has_nothing_that_chat_apps_break():
    for length in range(1, 81):
        payload = to_link(sample()._replace(name=Random(length).randbytes(40).hex()[:length]))
        assert re.fullmatch(r"([0-9A-Za-z]{100}-)*[0-9A-Za-z]{1,100}", payload)


@pytest.mark.parametrize(
    "mess",
    [
        lambda link: f"  <{link}>.\n",
        lambda link: f"Tonight’s fight #1: ({link}) see you at 7, bring dice",
        lambda link: f"[the ford]({link})",
        lambda link: "\r\n> ".join(textwrap.wrap(link, 29)),
        "\u200b ".join,
        lambda link: link.replace("-", "%2D").replace("#", "%23%20"),
        lambda link: "".join(f"%{ord(letter):02x}" for letter in link),
        lambda link: "https://scan.test/?u=" + quote(quote(link.replace("-", "- "))) + "&x=1",
        lambda link: link.replace("-", "–"),
        lambda link: f"{link[:200]}… sorry, again: {link}",
    ],
)
def test_mess_round_a_pasted_link_does_no_harm(mess):
    assert from_link(mess(address())) == sample()


def test_a_link_cut_anywhere_is_named_as_cut():
    payload = to_link(sample())
    for length in range(len(payload)):
        with pytest.raises(Refusal, match="cut short"):
            from_link(payload[:length])


def test_a_link_with_any_letter_changed_is_named_as_altered():
    payload = to_link(sample())
    for at in range(len("RIP2e"), len(payload)):
        with pytest.raises(Refusal, match=r"altered|cut short"):
            from_link(payload[:at] + ("y" if payload[at] == "x" else "x") + payload[at + 1 :])


def test_a_link_of_a_later_version_is_called_newer():
    with pytest.raises(Newer):
        from_link(to_link(sample()).replace("RIP3", "RIP4"))


def test_a_link_that_inflates_past_the_limits_is_refused():
    deep = []
    for _ in range(32):
        deep = [deep]
    repeats = b'[200000\n"' + b"x" * 4_000 + b'"\0\0\0' + b"\1" * 199_999
    for content, message in (
        (zlib.compress(b" " * (MAX_BYTES + 1), wbits=-15), "5 MB"),
        (zlib.compress(repeats, wbits=-15), "5 MB"),
        (compress(deep), "nested more than 32"),
        (zlib.compress(b" " + b"[" * 20_000 + b"\0\0", wbits=-15), "nested more than 32"),
    ):
        with pytest.raises(Refusal, match=message):
            from_link(seal("e", content))


def test_an_encounter_too_big_for_a_link_is_refused_when_shared():
    rng = Random(0)
    scribes = [AddCreatures(Sheet("Scribe", notes=rng.randbytes(2_000).hex())) for _ in range(130)]
    with pytest.raises(Refusal, match="Share it as a file"):
        to_link(run(new_encounter("Archive"), *scribes))
