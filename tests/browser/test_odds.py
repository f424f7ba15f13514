"""Odds before each roll, the forecast, and playing the foes' turns."""

import re

from playwright.sync_api import expect


def test_odds_follow_the_chips_and_can_be_hidden(gm):
    gm.sample().shows("39% to land", within=gm.row("Goblin 1")).target("Goblin 1")
    odds = gm.page.get_by_role("group", name="Odds")
    gm.shows("Miss 11%", "Parried 50%", within=odds).tap("Poor position −1")
    gm.shows("Miss 33%", within=odds).tap(5).shows("stops 56%", "loses action 83%")
    gm.tap("Cancel", "Menu", "Show odds", "Close").target("Goblin 1")
    assert "%" not in gm.screen()


def test_the_forecast_fills_in_stops_compares_and_changes_nothing(gm):
    gm.sample()
    before = gm.screen()
    gm.tap("Forecast").shows("Party wins", "Each hero’s chances", "simple tactics", "±")
    gm.fill(What_if="One more Goblin").shows("As it is", "→").tap("Stop")
    count = gm.page.get_by_text(re.compile(r"^[\d,]+ fights?$"))
    stopped_at = count.inner_text()
    assert gm.tap("Tactics", "Close").page.get_by_text(stopped_at, exact=True).count()
    gm.tap("Run more")
    expect(count).not_to_have_text(stopped_at)
    gm.tap("Tactics").fill(Targets="Gang up").tap("Save")
    gm.page.get_by_text("The tactics").click()
    assert gm.shows("A whole side attacks").tap("Fight").screen() == before


def test_the_foes_turns_are_one_undo_step(gm):
    before = gm.sample().tap(*["Next turn"] * 4).screen()
    gm.tap("Play the foes’ turns").settle().told("attack")
    log = gm.tap("Log").download("Export the log as text").path().read_text()
    assert {"Goblin 1", "Goblin 4"} <= set(re.findall(r"Goblin \d", log))
    gm.tap("Fight")
    assert gm.acting() in ("Brann", "Isa", "Odo", "Wren", "")
    assert gm.tap("Undo").screen() == before
