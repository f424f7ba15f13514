"""A creature's screen shows its gear's figures, and its look can be changed."""

import pytest

from tests.web.tab import Tab


@pytest.mark.parametrize(
    ("model", "shown", "absent"),
    [
        ("rip", "Stop 1, padding 1", "Reduction"),
        ("basic", "Reduction 4", "Penetration"),
        ("standard", "d8+d6", "Penetration"),
        ("progressive", "Points 40", "Reduction"),
    ],
)
def test_each_damage_model_shows_its_own_figures(model, shown, absent):
    tab = Tab()
    tab.send(f"sample?model={model}")
    tab.send("go?to=creature&topic=1")
    assert shown in tab.page.text
    assert absent not in tab.page.text


def test_a_chosen_emblem_and_colour_are_saved():
    tab = Tab()
    tab.send("sample")
    tab.send("show?dialog=edit&who=1")
    tab.press(next(c for c in tab.page.controls if c.get("aria-label") == "Emblem and colour"))
    for value in ("owl", "peat"):
        tab.enter(next(c for c in tab.page.controls if c.get("value") == value))
    tab.submit()
    sheet = tab.session.encounter.creature(1).sheet
    assert (sheet.emblem, sheet.colour) == ("owl", "peat")
