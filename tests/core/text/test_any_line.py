"""What holds for any stat line: each word is used or marked, and its layout changes nothing."""

import re
from random import Random

import pytest

from rip_core.fight import bestiary
from rip_core.saves import from_text

NAMES = ("Reaver", "Vask", "Ugluz, the Red", "3 fen wolves", "Zorb x4", "Dr. Hale", "a dozen zorbs")
LISTS = (
    "3 orcs", "three orcs", "Dire wolf x2", "3 goblins and an ogre", "2 goblin archers, a troll",
    "Elder frost dragon", "2d4 giant rats", "2 orcs with long bows", "Vask: battle mage",
    "Maul: orc warlord, hidden", "Hill giant (2)",
)  # fmt: skip
# A line takes one part of each kind at most, so that no word repeats another.
PARTS = (
    ("melee 2", "Melee-3", "melee-1 bow-1", "melee: 2", "Skills: melee 1"),
    ("strength +1", "strength -2", "endurance +2", "will 28", "skill sailing 2"),
    ("Side: party", "neutral", "hidden", "no soul", "unburdened"),
    ("large", "sees in the dark", "half damage and no vitals", "tough 2", "winged"),
    ("weak spot: head", "immune to fire and cold", "vulnerable to acid, fire", "resists heat 4"),
    ("great axe", "sword and shield", "armed with a heavy crossbow", "spear, two hands",
     "2 claws", "two claws (pierce 1/1)", "bite x3", "sword (step 9)", "mace or dagger"),
    ("grave blade (cut 2/1 drain, inflicts Dazed unless will)", "spit (poison 4 step 6)",
     "war cry (sets Afraid, 3 targets, avoid will, recharge 10)",
     "barb (pierce 1/2 step 3 dice 2d6, poison marsh venom 4)"),
    ("chain", "wears leather", "thick hide (2/1, reduction 5)", "plate and a helmet"),
    ("20 arrows", "counter fury 3", 'notes: "owes the duke, and knows it"', "colour: red"),
)  # fmt: skip
# The words that say nothing by themselves.
IDLE = {
    "a",
    "an",
    "and",
    "armed",
    "with",
    "wears",
    "to",
    "skills",
    "side",
    "dice",
    "x",
    "armour",
    "unless",
}
STRAYS = ("zzyx", "7", "x", "(qux)", "+", "of", "vorpal 3", "armour", "step 9", "?", "not")


def made_up(rng):
    parts = [rng.choice(kind) for kind in rng.sample(PARTS, rng.randint(1, 6))]
    line = f"{rng.choice(NAMES)}: {parts[0]}"
    for part in parts[1:]:
        # After a full stop, "grave" on a line of its own may be the next creature, and is marked.
        line += rng.choice((", ", "; ") if "(" in part else (", ", "; ", ". ")) + part
    return line


def meaning(text):
    """All that is read from a text. Names keep the case that they were typed in."""
    return [
        repr((e.sheet, e.count, e.hidden, [(m.text, m.reason) for m in e.marks])).casefold()
        for e in from_text(text)
    ]


def outside_quotes(line, pattern, change):
    return re.sub(rf'"[^"]*"|({pattern})', lambda m: change(m[0]) if m[1] else m[0], line)


def recased(line, rng):
    return outside_quotes(line, r"[A-Za-z]+", rng.choice((str.upper, str.lower, str.title)))


def emphasised(line, rng):
    def maybe(word):
        stars = rng.choice(("", "", "", "**", "*", "_", "__", "`", "***"))
        return stars + word + stars

    return outside_quotes(line, r"[A-Za-z\d]+(?::| [a-z]+\b)?", maybe)


def stopped(line, _):
    return line + "."


def wrapped(line, rng):
    """At any space but those inside a name of the GM's own, which would make it two names."""
    name, colon, rest = line.partition(":") if line.startswith(NAMES) else ("", "", line)
    share, line_break = rng.choice((0.1, 0.3, 1)), rng.choice(("\n", "\r\n", " \n  "))
    return name + colon + re.sub(" ", lambda _: line_break if rng.random() < share else " ", rest)


@pytest.mark.slow
@pytest.mark.parametrize("layout", [recased, emphasised, stopped, wrapped])
def test_layout_changes_nothing(layout):
    rng = Random(22)
    lines = [f"Reaver: {foe.figures}" for foe in bestiary()] + [*LISTS] * 4
    lines += (made_up(rng) for _ in range(200))
    for line in lines:
        assert not any(entry.marks for entry in from_text(line)), line
        assert meaning(changed := layout(line, rng)) == meaning(line), changed


def test_nor_do_all_the_changes_at_once_in_a_list_of_lines():
    rng = Random(23)
    for _ in range(60):
        lines = [rng.choice(LISTS) if rng.random() < 0.4 else made_up(rng) for _ in range(4)]
        changed = (emphasised(recased(wrapped(line, rng), rng), rng) for line in lines)
        text = "\n".join(line + rng.choice(("", ".")) for line in changed)
        assert meaning(text) == [entry for line in lines for entry in meaning(line)], text


def test_every_word_is_used_or_marked():
    """A word is used if the line reads otherwise without it."""
    rng = Random(24)
    for _ in range(150):
        words = (rng.choice(LISTS) if rng.random() < 0.2 else made_up(rng)).split(" ")
        for _ in range(rng.randint(0, 2)):
            words.insert(rng.randint(0, len(words)), rng.choice(STRAYS))
        line = " ".join(words)
        marks, read = [mark for entry in from_text(line) for mark in entry.marks], meaning(line)
        for word in re.finditer(r"[A-Za-z]+|\d+", line):
            is_marked = any(mark.start <= word.start() < mark.end for mark in marks)
            without = line[: word.start()] + line[word.end() :]
            assert is_marked or word[0].lower() in IDLE or meaning(without) != read, (line, word)
