import json
import re

import pytest

from rip_core.dice import InOrder
from rip_core.fight import apply, new_encounter, sample
from rip_core.fight.commands import AddCreatures, Attack, RemoveCreature, SetRules, SetWound
from rip_core.rules import EDITION, Refusal, Sheet, default_rules
from rip_core.saves import (
    MAX_BYTES,
    VERSION,
    Newer,
    file_name,
    from_file,
    from_link,
    log_text,
    to_file,
    to_link,
)
from tests.core.playing import MODEL_IDS
from tests.core.saves.fights import awkward, random_play, run


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_every_reachable_state_survives_file_and_link(model):
    for seed in range(3):
        for encounter, *_ in random_play(seed, model, 60):
            assert from_file(to_file(encounter).encode()) == encounter
            assert from_link(to_link(encounter)) == encounter


def test_names_in_any_script_come_back_unchanged():
    assert from_file(to_file(awkward()).encode()) == awkward()
    assert from_link(to_link(awkward())) == awkward()
    assert "Väinö" in to_file(awkward())


def test_a_removed_orcs_number_stays_retired_after_sharing():
    orcs = run(new_encounter("Orcs"), AddCreatures(Sheet("Orc"), 3), RemoveCreature(3))
    shared = run(from_link(to_link(orcs)), AddCreatures(Sheet("Orc")))
    assert [orc.name for orc in shared.creatures] == ["Orc 1", "Orc 2", "Orc 4"]


def test_rules_are_an_edition_and_differences_and_listed_gear_is_a_name():
    rules = default_rules()
    weapons = tuple(w._replace(small=True) if w.name == "Sword" else w for w in rules.weapons)
    changed = run(sample(), SetRules(rules._replace(cycle_seconds=6, weapons=weapons)))
    stored = json.loads(to_file(changed))["encounter"]
    assert list(stored["rules"]) == ["edition", "cycle_seconds", "weapons"]
    sword, dagger = stored["creatures"][0]["sheet"]["weapons"]
    assert (sword["small"], dagger) == (True, "Dagger")
    assert from_file(to_file(changed)) == changed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_saved_again_by_an_editor_opens(encoding):
    assert from_file(to_file(awkward()).replace("\n", "\r\n").encode(encoding)) == awkward()


def test_whole_numbers_may_have_a_point():
    assert from_file(re.sub(r"(: \d+)", r"\1.0", to_file(sample()))) == sample()


def edited(path, value, model="rip"):
    encounter = run(sample(model), *[SetWound(1, 0, "torso", "crippled", 2)] * (model == "rip") * 2)
    content = json.loads(to_file(encounter))
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    data = content["encounter"]
    for step in steps:
        data = data[step]
    data[last] = value
    return json.dumps(content)


WOUND = "creatures.0.body.wounds.0"
TIMER = {"due": 43_260, "span": 60}
FAULTS = [
    ("name", 7, "name: must be text"),
    ("over", "false", "over: must be true or false"),
    ("herbs", 1.5, "herbs: must be a whole number"),
    ("colour", "red", "colour: is not part of an encounter"),
    ("creatures.0.colour", "red", "creatures[0]: holds “colour”, which RIP Table does not know"),
    ("now", -5, "now: must be from 0"),
    ("acting", 99, "acting: names creature 99, which is not in this encounter"),
    ("waiting", [2, 2], "waiting[1]: repeats 2"),
    ("waiting", [2, 99], "waiting[1]: names creature 99"),
    ("waiting", [1], "waiting[0]: is already acting"),
    ("waiting", [True], "waiting[0]: must be a whole number"),
    ("waiting", ["x"] * 100_000, "waiting: must have at most 500 entries"),
    ("last_id", 3, "creatures[3].id: must be from 1 to last_id"),
    ("last_id", 10**9, "last_id: must be at most"),
    ("model", "basic", "creatures[0].body: does not belong to Basic damage"),
    ("creatures", [{}] * 501, "creatures: must have at most 500 entries"),
    ("creatures.1.id", 1, "creatures[1].id: repeats 1"),
    ("creatures.2.sheet.strength", 11, "creatures[2].sheet.strength: must be from -10 to 10"),
    ("creatures.2.sheet.weapons", ["Lance"], "creatures[2].sheet.weapons[0]: “Lance” is not in"),
    ("creatures.0.body.care", {"healer": 99}, "creatures[0].body.care.healer: names creature 99"),
    ("creatures.0.body.wounds.1.id", 1, "creatures[0].body.wounds[1].id: repeats 1"),
    (f"{WOUND}.drip.due", 0, "creatures[0].body.wounds[0].drip: is overdue"),
    (f"{WOUND}.drip.span", 1, "creatures[0].body.wounds[0].drip.span: must be from 60"),
    ("creatures.0.death", {"cause": "", "at": 10**6}, "creatures[0].death.at: must be in the past"),
    ("creatures.0.work", {"kind": "aiding"}, "creatures[0].work: must have jobs and a timer"),
    (
        "creatures.0.work",
        {"kind": "aiding", "timer": TIMER, "jobs": [{"patient": 99, "task": "bind", "healer": 1}]},
        "creatures[0].work.jobs[0].patient: names creature 99",
    ),
    (
        "creatures.0.body.afflictions",
        [{"id": 1, "kind": "disease", "name": "rot", "rating": 1, "wound": 9}],
        "creatures[0].body.afflictions[0].wound: names a wound that is not there",
    ),
    ("rules.blunt", [{"low": 2, "high": 9, "severity": "damaged"}], "rules.blunt: has a gap"),
    ("rules.bleed_dice", "d0", "rules.bleed_dice: "),
    ("rules", None, "rules: is missing"),
]


@pytest.mark.parametrize(("path", "value", "message"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_is_refused_with_its_place(path, value, message):
    with pytest.raises(Refusal) as refused:
        from_file(edited(path, value))
    assert str(refused.value).startswith(message)


@pytest.mark.parametrize(
    ("model", "field", "value", "message"),
    [
        ("basic", "injuries", [{"ability": "will", "points": 1}] * 2, "repeats will"),
        ("progressive", "parts", [{"place": "head"}] * 2, "repeats head"),
        ("progressive", "parts", [{"place": "neck"}], "cannot be the neck"),
        ("progressive", "critical", "neck", "cannot be the neck"),
    ],
)
def test_an_impossible_body_is_refused(model, field, value, message):
    with pytest.raises(Refusal, match=message):
        from_file(edited(f"creatures.0.body.{field}", value, model))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        pytest.param(b"", "empty", id="empty"),
        pytest.param(b"\x89PNG\r\n", "not UTF-8", id="picture"),
        pytest.param('{"format": "rip', r"^This is cut short or damaged, at line 1\.$", id="cut"),
        pytest.param("[1]", "not a RIP Table file", id="other JSON"),
        pytest.param("9" * 5_000, "far too long", id="long number"),
        pytest.param("[" * 32 + "]" * 32, "not a RIP Table file", id="32 deep"),
        pytest.param("[" * 33 + "]" * 33, "nested more than 32", id="33 deep"),
        pytest.param('["\\\\",' + '{"]":' * 20_000, "nested more", id="deep behind text"),
        pytest.param(("[" * 20_000).encode("utf-16"), "nested more", id="deep in UTF-16"),
        pytest.param("李" * (MAX_BYTES // 3 + 1), "5 MB", id="5 MB in bytes"),
        pytest.param('{"format": "rip-table backup", "version": 1}', "Restore it", id="backup"),
    ],
)
def test_what_is_no_encounter_file_is_named(data, message):
    with pytest.raises(Refusal, match=message):
        from_file(data)


def test_brackets_in_notes_are_not_nesting():
    encounter = run(sample(), AddCreatures(Sheet("Scribe", notes='\\"[{' * 500)))
    assert from_file(to_file(encounter)) == encounter


def test_a_later_version_or_edition_is_called_newer():
    for text in (
        to_file(sample()).replace(f'"version": {VERSION}', f'"version": {VERSION + 1}'),
        edited("rules.edition", EDITION + 1),
    ):
        with pytest.raises(Newer, match="newer release"):
            from_file(text)


def test_the_biggest_encounters_load_or_are_refused_when_saved():
    wordy = run(new_encounter("Host"), AddCreatures(Sheet("Orc", notes="é" * 4_000), 500))
    assert from_file(to_file(wordy)) == wordy
    assert from_link(to_link(wordy)) == wordy
    too_wordy = run(new_encounter("Host"), AddCreatures(Sheet("Orc", notes="李" * 4_000), 500))
    with pytest.raises(Refusal, match="too big to open again"):
        to_file(too_wordy)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("Ambush at the ford", "Ambush-at-the-ford.json"),
        ("../Väinö: 李?", "Väinö-李.json"),
        ("🐉", "encounter.json"),
        ("con", "con-encounter.json"),
        ("W" * 80, "W" * 50 + ".json"),
    ],
)
def test_file_names_are_safe(name, file):
    assert file_name(name, ".json") == file_name(name, "json") == file


def test_the_log_as_text_has_times_sentences_and_reasons():
    _, events = apply(sample(), Attack(5), InOrder(1))
    lines = log_text("The ford", events).splitlines()
    assert lines[:4] == ["The ford", "", "Day 1, 12:00, round 1", f"  {events[0].text}"]
    assert [line.strip() for line in lines[4:]] == [why.text for why in events[0].why] != []
