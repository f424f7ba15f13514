"""Reads digits and signs as any keyboard types them."""

import re
import unicodedata

# Phone keyboards and chat apps swap in typographic signs and invisible marks.
_SIGNS = str.maketrans("−–—‐×✕✖", "----xxx", "\ufe0f\ufeff\u200b\u200e\u200f\u2060")
_DIGIT = re.compile(r"\d")
# A Japanese keyboard's minus key gives the long vowel mark.
_LONG_VOWEL = re.compile(r"ー(?=\s*[0-9dD])")
_WHOLE = re.compile(r"([+-]?) *([0-9]{1,99}|[0-9]{1,3}(?:[, ][0-9]{3}){1,9})(?:\.0{1,2})?")


def plain_digits(text: str) -> str:
    """The text with ASCII digits and signs in place of their lookalikes."""
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return _LONG_VOWEL.sub("-", _DIGIT.sub(lambda digit: str(int(digit[0])), text))


def whole_number(text: str) -> int | None:
    """The number that a text such as "−３" or "1,000" means, if it means one."""
    found = _WHOLE.fullmatch(plain_digits(text).strip())
    return int(found[1] + re.sub("[, ]", "", found[2])) if found else None
