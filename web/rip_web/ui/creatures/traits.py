"""A creature's traits, as chips."""

from typing import NamedTuple

from rip_core.damage.places import as_part
from rip_core.rules import Sheet
from rip_core.rules.terms import ModelId, Place
from rip_core.rules.wording import sentence
from rip_web.damage_views import VIEWS

# By a trait's first word: its icon, and its rule in the reference.
_KINDS = {
    "half": ("shield-half", "half-damage"),
    "tough": ("shield-half", "tough"),
    "weak": ("crosshair", "weak-spot"),
    "fast": ("wind", "fast"),
    "flying": ("feather", "flying"),
    "bloodless": ("blood", "bloodless"),
    "no": ("shield-half", "no-vitals"),
    "mindless": ("zombie", "mindless"),
    "regenerates": ("sparkles", "regenerates"),
    "sees": ("eye", "night-eyes"),
    "immune": ("shield-half", "immune"),
    "vulnerable": ("triangle-alert", "immune"),
}
_SIZE = "arrow-up-down", "size"
_AGAINST_HARM = ("half-damage", "tough", "weak-spot", "no-vitals", "immune")


class Trait(NamedTuple):
    words: str
    icon: str
    rule: str


def traits_of(sheet: Sheet) -> tuple[Trait, ...]:
    said = sheet.traits._replace(weak_spot=sheet.weak_spot).in_words()
    plainer = {f"tough {sheet.traits.tough}": f"tough: blows do {sheet.traits.tough} less"}
    return tuple(
        Trait(sentence(plainer.get(words, words)), *_KINDS.get(words.split()[0], _SIZE))
        for words in said
    )


def against_harm(sheet: Sheet) -> tuple[Trait, ...]:
    """The traits that change what a blow does once it lands."""
    return tuple(trait for trait in traits_of(sheet) if trait.rule in _AGAINST_HARM)


def weak_place(sheet: Sheet, model: ModelId) -> Place | None:
    """The weak spot, or the body part that holds it if the damage model lacks that place."""
    spot = sheet.weak_spot
    return spot if not spot or spot in VIEWS[model].places(sheet) else as_part(spot)
