"""The version of the stored form, and the refusal of anything later."""

from rip_core.rules import Refusal

VERSION = 3


class Newer(Refusal):
    """Made by a later release. It is not damaged, so it must be left as it is."""

    def __init__(self) -> None:
        super().__init__("This comes from a newer release of RIP Table. Update the app to open it.")


def check_version(number: object, place: str = "version", latest: int = VERSION) -> int:
    """Return a stored version number if this release can read it, and refuse it otherwise."""
    if type(number) is not int or number < 1:
        raise Refusal("must be a whole number from 1", place)
    if number > latest:
        raise Newer
    return number
