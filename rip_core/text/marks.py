"""What the reader tells the GM about a stretch of text that it cannot vouch for."""

from typing import NamedTuple

# Each reason ends a sentence that starts with the marked words.
# These are left off the sheet, and kept in its notes:
NOT_UNDERSTOOD = "is not understood"
CONTRADICTS = "contradicts an earlier part"
NO_SUCH_PLACE = "names a place that this body lacks"
NO_ROOM = "is more than a sheet holds"
BAD_NAME = "is not understood as a name and a count"
LEFT_OUT = (NOT_UNDERSTOOD, CONTRADICTS, NO_SUCH_PLACE, NO_ROOM, BAD_NAME)
# These are taken as typed:
UNKNOWN_CREATURE = "is not in the bestiary or your library"
UNKNOWN_SKILL = "names a skill that nobody knows"
UNKNOWN_CONDITION = "names a condition that is not listed"
NO_NAME = "stands in for a missing name"
NO_COUNT = "does not say how many"
ROW_NUMBERS = "is read as the count, but may be row numbers"
OF_A_NAME = (BAD_NAME, UNKNOWN_CREATURE, NO_NAME, NO_COUNT, ROW_NUMBERS)


class Mark(NamedTuple):
    """Words that need the GM's eye, where they stand in the text, and why."""

    text: str
    start: int
    end: int
    reason: str = NOT_UNDERSTOOD
    suggestion: str = ""  # what to put in their place
