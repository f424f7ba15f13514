"""Counts and plurals in names, as people type them: "6 goblins", "Orc ×3" or "1d4 wolves"."""

import re
from collections.abc import Callable
from functools import lru_cache

from rip_core.dice import Notation, parse
from rip_core.rules.wording import sentence

Count = int | Notation

_ONE_TO_TWENTY = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty",
)  # fmt: skip
_NUMBER_WORDS = {word: number for number, word in enumerate(_ONE_TO_TWENTY, 1)}
_NUMBER_WORDS |= {"thirty": 30, "forty": 40, "pair of": 2, "half a dozen": 6, "dozen": 12}

# The name is kept as typed, so each sign is listed in its full width too.
_SIGN = "[×✕✖*＊]\ufe0f?"
_LETTER = "[xｘх]"  # a sign only where it is no part of a word, as it is in "Lynx 3"
_TIMES = f"(?:{_SIGN}|{_LETTER})"
_NUMBER = r"(\d*+d\d++(?: ?[+-] ?\d++)?|\d++)"
_COUNT = re.compile(
    rf"(?:{_SIGN}|(?<![a-zà-žа-яａ-ｚ]){_LETTER}) ?{_NUMBER}$"
    rf"|[(（\[] ?{_TIMES}? ?{_NUMBER} ?{_TIMES}? ?[)）\]]$"
    rf"| {_NUMBER} ?{_TIMES}$"
    rf"|^{_NUMBER}(?: ?{_SIGN}|{_LETTER}| {_LETTER} )"
    rf"|^{_TIMES}?{_NUMBER} (?!of |headed |eyed |armed |legged )",
    re.IGNORECASE,
)
_COUNT_IN_WORDS = re.compile(rf"(?i)(?:a )?({'|'.join(_NUMBER_WORDS)}) (.+)")

# The first ending that fits is replaced. One that gives itself back keeps the word as typed,
# because the spelling alone does not tell its singular: harpies, but valkyries.
_SINGULARS = (
    (r"(ss|us|is|cyclops|chaos|atlas|\bomen|specimen)", r"\1"),
    (r"(wol|el|dwar|thie|cal)ves", r"\1f"),
    (r"(kni|wi|\bli)ves", r"\1fe"),
    (r"(zomb|pix|nix|faer|brown|gen|kelp|selk|valkyr|magp)ies", r"\1ie"),
    (r"(harp|mumm|fur|sp|ar|fair|sentr|all|enem|pon|lad|deput|fl|bod|it)ies", r"\1y"),
    (r"(ss|sh|tch|nch|rch|[eo][ae]ch|lich|[^a]x|hero|octopus|colossus|walrus)es", r"\1"),
    (r"((?:i|o|us|ch|z|ps|oov|eav)es)", r"\1"),
    (r"(m)en", r"\1an"),
    (r"\b(m)ice", r"\1ouse"),
    (r"(g)eese", r"\1oose"),
    (r"(child|ox)r?en", r"\1"),
    (r"([^\W\d]{2})s", r"\1"),
)
_PLURALS = (
    (r"(wol|el|dwar|thie|cal)f", r"\1ves"),
    (r"(kni|wi|\bli)fe", r"\1ves"),
    (r"(human|shaman|german|roman|caiman)", r"\1s"),
    (r"(m)an", r"\1en"),
    (r"\b(m)ouse", r"\1ice"),
    (r"(g)oose", r"\1eese"),
    (r"(child)", r"\1ren"),
    (r"\b(ox)", r"\1en"),
    (r"(dead|folk|sheep|deer|fish|spawn|men|[^su]s)", r"\1"),
    (r"([^aeiou])y", r"\1ies"),
    (r"(s|sh|ch|x|hero)", r"\1es"),
    (r"([a-z]{2})", r"\1s"),
)
_AFTER_NOUN = r"(?i)[ -](?:of|at|with|in|on|from)[ -]|,| \(|$"


def find_count(
    text: str, is_known: Callable[[str], object] = lambda _: False
) -> tuple[str, Count | None]:
    """The name as typed, and how many. A text with no usable count comes back as it is.

    A number in words counts only before a plural or a known name, so "One Eye" is a name.
    """
    tidy = " ".join(text.split())
    if found := _COUNT.search(tidy):
        name = (tidy[: found.start()] + tidy[found.end() :]).strip(" ,:")
        count = count_in(next(filter(None, found.groups())))
        if count is not None and re.search(r"[^\d\s]", name):
            return name, count
    found = _COUNT_IN_WORDS.fullmatch(tidy)
    if found and (is_plural(found[2]) or is_known(found[2])):
        return found[2], _NUMBER_WORDS.get(found[1].lower())
    return text, None


def count_in(text: str) -> Count | None:
    """The count in a text that is nothing else: "3", "×3", "three" or "1d4"."""
    found = re.fullmatch(rf"(?i){_TIMES}? ?{_NUMBER} ?{_TIMES}?", text)
    if not found:
        return _NUMBER_WORDS.get(text.lower().removeprefix("a "))
    if found[1].isdecimal():
        return int(found[1][:9])
    try:
        return parse(found[1])
    except ValueError:
        return None


def split_count(text: str) -> tuple[str, Count | None]:
    """The name of one creature, and how many. A text with no count comes back as it is."""
    name, count = find_count(text)
    if count is None:
        return text, None
    return sentence(name if count == 1 else in_singular(name)), count


def in_plural(name: str) -> str:
    """What to call several: "Fen wolves"."""
    return _inflected(name, _PLURALS)


def in_singular(name: str) -> str:
    """What to call one of several. Where that is unsure, the name stays as it is."""
    return _inflected(name, _SINGULARS)


def is_plural(name: str) -> bool:
    """Whether it reads as several: "orcs", "mice" or "undead"."""
    return name != in_singular(name) or (
        name.isascii() and name[-1:].isalpha() and name == in_plural(name)
    )


def possible_plurals(name: str) -> set[str]:
    """All that people might call several of a name, for finding it in a list."""
    return {in_plural(name), f"{name}s", re.sub("s$", "es", name), re.sub("us$", "i", name)}


@lru_cache(maxsize=1_024)
def _inflected(name: str, endings: tuple[tuple[str, str], ...]) -> str:
    """English only. The noun of "men-at-arms" or "orcs with bows" is not the last word."""
    head = re.split(_AFTER_NOUN, name, maxsplit=1)[0]
    for ending, one in endings:
        noun, fitted = re.subn(f"{ending}$", one, head, flags=re.IGNORECASE)
        if fitted:
            return (noun.upper() if head.isupper() else noun) + name[len(head) :]
    return name
