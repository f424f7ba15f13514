"""Where the GM is: a screen, perhaps with a dialog over it. It lives in the address's fragment."""

import re
from collections import defaultdict
from typing import NamedTuple, NewType
from urllib.parse import parse_qsl, urlencode

Do = NewType("Do", str)  # what a control sends; only `registry.do` makes one
# The screens that can show a scene's draft in place of the table.
PREPARING = ("scene", "creature", "forecast", "library", "rules")


def split(text: str) -> tuple[str, dict[str, str]]:
    """Split "name?key=value" into the name and its arguments. A missing one reads as empty."""
    name, _, query = text.partition("?")
    return name, defaultdict(str, parse_qsl(query, keep_blank_values=True))


class Route(NamedTuple):
    screen: str = "start"
    game: str = ""
    topic: str = ""  # what the screen is about: a creature, a rule, a link's payload
    dialog: str = ""  # with its own arguments: "wound?who=3&wound=1"
    scene: str = ""  # the id of the scene being edited

    @property
    def dialog_name(self) -> str:
        return split(self.dialog)[0]

    @property
    def for_players(self) -> bool:
        return self.screen in ("players", "tv")

    @classmethod
    def parse(cls, fragment: str) -> "Route":
        fragment = fragment.removeprefix("#")
        if fragment and not fragment.startswith("/"):
            return cls("link", topic=fragment)
        if re.match("/+RIP[0-9]", fragment):  # a link, made to look like the other addresses
            return cls("link", topic=fragment.lstrip("/"))
        screen, params = split(fragment[1:])
        screen = screen or "start"
        scene = params["fight"] if screen in PREPARING else ""
        return cls(screen, params["game"], params["topic"], params["dialog"], scene)

    @property
    def fragment(self) -> str:
        if self.screen == "link":
            return f"#{self.topic}"
        # Stored and bookmarked addresses call a scene "fight".
        params = {
            "game": self.game,
            "topic": self.topic,
            "dialog": self.dialog,
            "fight": self.scene,
        }
        query = urlencode({key: value for key, value in params.items() if value})
        return f"#/{self.screen}" + (f"?{query}" if query else "")

    @property
    def bare(self) -> "Route":
        """The same screen with no dialog."""
        return self._replace(dialog="")
