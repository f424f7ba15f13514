"""The form behind a search box."""

from typing import NamedTuple

from rip_core.rules.names import matches
from rip_core.rules.terms import Label


class Search(NamedTuple):
    text: Label = ""

    def finds(self, text: str) -> bool:
        return not self.text or matches(self.text, text)
