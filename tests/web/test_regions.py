"""A region that is not rendered or sent again is never stale."""

import re
from copy import copy
from random import Random

import pytest

from rip_web.app import drawing, regions
from rip_web.app.cache import Cache
from rip_web.app.regions import changes
from rip_web.screens.fight import listing
from tests.salt_road import open_salt_road
from tests.web.screens.test_scenes import with_scenes
from tests.web.tab import Tab
from tests.web.test_monkey import step

PLACEHOLDER = re.compile(r'<template id="([^"]+)"></template>')


class Browser:
    """Keeps each region as the page's script does, knowing only the updates that it is sent."""

    def __init__(self):
        self.html, self.inner = None, {}

    def patch(self, update):
        self.html = self.html if update["html"] is None else update["html"]
        assert f'id="{update["id"]}"' in self.html.partition(">")[0]
        self.inner = {id_: self.inner.get(id_, Browser()) for id_ in PLACEHOLDER.findall(self.html)}
        for inner in update["inner"]:
            self.inner[inner["id"]].patch(inner)

    def whole(self):
        return PLACEHOLDER.sub(lambda found: self.inner[found[1]].whole(), self.html)


def drawn_afresh(tab):
    """The page, with nothing that an earlier one has rendered or worked out."""
    session = copy(tab.session)
    session.cache = Cache(session.long_work)
    session.answers().update(tab.session.answers())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(regions, "_render_once", regions._render_once.__wrapped__)
        patch.setattr(listing, "_draw_row", listing._draw_row.__wrapped__)
        return drawing.page(session)[1].__html__()


def sent(update):
    """The ids of the regions whose HTML an update holds."""
    own = set() if update["html"] is None else {update["id"]}
    return own.union(*map(sent, update["inner"]))


def random_pages(seed, taps):
    """A tab after each random tap, which often goes back to the main screens."""
    rng, tab = Random(seed), Tab(seed=seed, panes=1 + seed % 3)
    for turn in range(taps):
        if turn % 100 == 0 or not tab.session.open_game or tab.session.route.for_players:
            tab.send("unlock")
            tab.send(rng.choice(["sample", "sample?model=basic", "sample-campaign"]))
            if turn == 200:
                open_salt_road(tab)
                with_scenes(tab).send("play-scene?scene=wells")
            if turn == 100:
                tab.send("show?dialog=zones")
                tab.submit(text="bank, bridge (narrow 2), ridge (in cover)")
        elif rng.random() < 0.12:
            tab.send(f"go?to={rng.choice(['fight', *drawing.KEPT_SCREENS])}")
        else:
            step(tab, rng, [])
        yield tab


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_page_of_kept_regions_is_the_page_drawn_afresh(seed):
    browser, shown = Browser(), None
    for tab in random_pages(seed, 300):
        browser.patch(changes(tab.frame.page, shown))
        shown = tab.frame.page
        assert browser.whole() == tab.frame.html
        # Otherwise the page shows how far some work has got, or that it was stopped.
        if not (tab.session.background or tab.session.route.screen == "forecast"):
            assert browser.whole() == drawn_afresh(tab)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_no_other_screen_or_dialog_uses_an_id_of_a_screen_that_stays_mounted(seed):
    users = {}
    for tab in random_pages(seed, 300):
        for part in tab.frame.page.inner:
            for id_ in re.findall(r'\sid="([^"]+)"', part.__html__()):
                if "data-keep" in part.html.partition(">")[0]:
                    users.setdefault(id_, set()).add(part.id)
                elif not part.id.startswith(tuple(f"pane-{s}-" for s in drawing.KEPT_SCREENS)):
                    users.setdefault(id_, set()).add("elsewhere")
    assert users["rows"] == {"pane-fight-0"}
    assert {id_: found for id_, found in users.items() if len(found) > 1} == {}


def test_a_tap_sends_only_the_regions_that_it_changes():
    tab = Tab()
    tab.send("sample")

    def tap(action):
        before = tab.frame.page
        return sent(changes(tab.send(action).page, before))

    assert tap("refresh") == set()
    assert {"roll", "mob5"} <= tap("run?is=Attack&target=5")
    assert tap("flip?modifier=position") == {"roll"}
    assert "mob5" in tap("cancel")
    next_turn = tap("run?is=NextTurn")
    assert {"c1", "c2", "dock", "fight-result"} <= next_turn
    assert not next_turn & {"theme", "tabs", "fighting", "c3", "c4"}
