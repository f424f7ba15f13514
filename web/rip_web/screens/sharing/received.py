"""What a tab remembers of the last file or link that it was given."""

from dataclasses import dataclass

from rip_core.campaign import PreparedFight
from rip_web.storage.delivery import Delivery


@dataclass
class Received:
    opened_file: Delivery | PreparedFight | None = None  # while it is previewed
    library_delta: str = ""  # the undo delta of a change to the library alone
