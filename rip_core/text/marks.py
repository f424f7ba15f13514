"""Warnings about words in a stat line that were not understood, or may have been misread."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Each reason ends a sentence that starts with the marked words.
# These are left off the sheet, and kept in its notes:
NOT_UNDERSTOOD = "is not understood"
CONTRADICTS = "contradicts an earlier part"
NO_SUCH_PLACE = "names a place that this body lacks"
NO_ROOM = "is more than a sheet holds"
NO_SUCH_ZONE = "names a zone that this fight lacks"
BAD_NAME = "is not understood as a name and a count"
LEFT_OUT = (NOT_UNDERSTOOD, CONTRADICTS, NO_SUCH_PLACE, NO_SUCH_ZONE, NO_ROOM, BAD_NAME)
# These are taken as typed:
UNKNOWN_CREATURE = "is not in the bestiary or your library"
UNKNOWN_SKILL = "names a skill that nobody knows"
UNKNOWN_CONDITION = "names a condition that is not listed"
TYPO = "may be misspelt"
NO_NAME = "stands in for a missing name"
NO_COUNT = "does not say how many"
ROW_NUMBERS = "is read as the count, but may be row numbers"
HEADING = "is read as a heading, and left out"
MAY_BE_COUNT = "is read as one creature's name, but may start with a count"
MAY_BE_GEAR = "is read as a new creature, but may be part of the gear below it"
NOBODY = "is nobody in this scene, so an ordinary person rolls"
UNQUOTED = "has no >, but is read aloud with the quotation above it"
QUOTED_NOTE = "would be read aloud. For a note, take away the > before it"
HOUSE_DIFFERS = "differs from the one in House rules, which stays as it is"
NOT_HERE = "names someone who is not in this scene"
UNUSED = "is not used in any scene"
LONG_NAME = "is too long for a name, so it is in the notes"
OF_A_NAME = (BAD_NAME, UNKNOWN_CREATURE, NO_NAME, NO_COUNT, ROW_NUMBERS, MAY_BE_COUNT, MAY_BE_GEAR)


@dataclass(frozen=True)
class Mark:
    """Words that the GM should check, with their position in the text and the reason."""

    text: str
    start: int
    end: int
    reason: str = NOT_UNDERSTOOD
    suggest: Callable[[], str] = field(default=str, compare=False, repr=False)

    @property
    def suggestion(self) -> str:
        """A replacement for the words, or "". It is worked out only when it is asked for."""
        return self.suggest()

    def moved(self, start: int, end: int) -> "Mark":
        return Mark(self.text, start, end, self.reason, self.suggest)
