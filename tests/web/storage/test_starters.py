"""The starters in a library never change, though the bestiary's foes of those names do."""

from pathlib import Path

from rip_core.fight import find_foes
from rip_core.fight.foes import STARTERS
from rip_core.saves import from_text
from tests.web.tab import Tab

BACKUP = Path(__file__).parents[2] / "fixtures/format-2/backup.json"


def test_an_earlier_backup_brings_no_twins_and_no_outdated_knight():
    tab = Tab()
    tab.send("restore", BACKUP.read_bytes())
    tab.send("receive")
    library = tab.session.repository.library().creatures
    names = [sheet.name.partition(" (")[0] for sheet in library]
    assert [names.count(name) for name in STARTERS] == [1] * len(STARTERS)
    [knight] = from_text("Knight", library)
    assert knight.sheet == find_foes("Knight")[0].sheet != library[names.index("Knight")]
