"""A spell, as a row of the spellbook."""

from typing import Annotated, Literal, NamedTuple, get_args

from rip_core.rules.equipment import Blow
from rip_core.rules.records import Length, Within
from rip_core.rules.terms import Figure, Label, Name, Phrase

Magic = Literal["dark", "elemental", "force", "mind", "nature", "primal"]
MAGICS: tuple[Magic, ...] = get_args(Magic)
Cure = Literal["mend", "treat"]
MAX_TARGETS = 20
MAX_KNOWN = 60
Minutes = Annotated[int, Within(0, 9_999)]


class Spell(NamedTuple):
    """A spell. One with none of the effects, from `blow` to `summons`, does only what it says."""

    name: Name
    magic: Magic = "primal"
    level: Annotated[int, Within(1, 3)] = 1
    mana: Figure = 1
    text: Phrase = ""
    turns: Figure = 1  # to cast it; 0 is at once
    ritual_minutes: Minutes = 0  # in place of turns
    range: Annotated[int, Within(0, 7)] = 2  # in zones; 0 is the caster's own
    on: Literal["enemies", "allies", "the dead", "a zone", "nobody"] = "enemies"
    targets: Annotated[int, Within(1, MAX_TARGETS)] = 1
    avoid: Label = ""  # "dodge", or the skill or attribute that resists it
    blow: Blow | None = None
    condition: Label = ""
    lasts_rounds: Annotated[int, Within(0, 999)] = 0  # with no minutes either, as is usual for it
    lasts_minutes: Minutes = 0
    until_hurt: bool = False
    ends: Label = ""  # a condition
    heals: Literal["nothing", "mend", "treat", "raise", "call back"] = "nothing"
    summons: Label = ""  # a creature of the bestiary, which arrives with the condition
    also_needs: Annotated[tuple[Magic, ...], Length(len(MAGICS))] = ()  # at the same level
    listed: Label = ""  # the row's id; see `lists.py`

    @property
    def magics(self) -> tuple[Magic, ...]:
        return tuple(dict.fromkeys((self.magic, *self.also_needs)))

    @property
    def cure(self) -> Cure | None:
        return next((cure for cure in get_args(Cure) if cure == self.heals), None)

    @property
    def on_creatures(self) -> bool:
        return self.on not in ("a zone", "nobody")

    @property
    def is_instant(self) -> bool:
        return not (self.turns or self.ritual_minutes)

    @property
    def is_resisted(self) -> bool:
        """Whether only its targets roll."""
        return bool(self.avoid) and self.on_creatures

    @property
    def reach(self) -> int:
        """Its range in zones. One that strikes reaches the next zone, as any ranged attack does."""
        return max(1, self.range) if self.strikes else self.range

    @property
    def strikes(self) -> bool:
        """Whether it is a ranged attack."""
        return bool(self.blow) and self.on_creatures and not self.avoid
