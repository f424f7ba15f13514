"""An encounter beside its stored lines, so that only what changes is encoded or decoded."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from rip_core.fight import Encounter
from rip_core.saves import forms
from rip_core.saves.reading import as_record
from rip_core.saves.text import dump, parse

FIELDS, RULES, ORDER = "fields", "rules", "order"  # every other line is a creature's, by id
Lines = dict[str, str]


class Snapshot(NamedTuple):
    encounter: Encounter
    lines: Lines

    def in_order(self) -> list[str]:
        """The fields, the rules, then each creature."""
        return [self.lines[key] for key in (FIELDS, RULES, *self.lines[ORDER].split())]

    def way_to(self, other: "Snapshot") -> Lines:
        """The lines that `patched` needs to reach another snapshot."""
        return {key: line for key, line in other.lines.items() if self.lines.get(key) != line}

    def patched(self, changes: Lines) -> "Snapshot":
        lines = self.lines | changes
        return decode([lines[key] for key in (FIELDS, RULES, *lines[ORDER].split())], self)


def encode(encounter: Encounter, earlier: Snapshot | None = None) -> Snapshot:
    known = {c.id: c for c in earlier.encounter.creatures} if earlier else {}
    lines = {}
    for creature in encounter.creatures:
        key, old = str(creature.id), known.get(creature.id)
        if earlier and (old is creature or old == creature):
            lines[key] = earlier.lines[key]
        else:
            lines[key] = dump(forms.write_creature(creature))
    lines[ORDER] = " ".join(lines)
    lines[FIELDS] = dump(forms.write_fields(encounter))
    if earlier and earlier.encounter.rules is encounter.rules:
        lines[RULES] = earlier.lines[RULES]
    else:
        lines[RULES] = dump(forms.write_rules(encounter.rules))
    return Snapshot(encounter, lines)


def decode(stored: Sequence[str], earlier: Snapshot | None = None) -> Snapshot:
    fields, rules_line, *rows = stored
    known = {earlier.lines[str(c.id)]: c for c in earlier.encounter.creatures} if earlier else {}
    creatures = tuple(known.get(row) or forms.read_creature(parse(row)) for row in rows)
    if earlier and earlier.lines[RULES] == rules_line:
        rules = earlier.encounter.rules
    else:
        rules = forms.read_rules(parse(rules_line))
    lines = {str(creature.id): row for creature, row in zip(creatures, rows, strict=True)}
    lines |= {ORDER: " ".join(lines), FIELDS: fields, RULES: rules_line}
    return Snapshot(forms.read_fields(as_record(parse(fields)), rules, creatures), lines)


def fingerprint(stored: Sequence[str]) -> str:
    return sha256("\n".join(stored).encode()).hexdigest()[:16]
