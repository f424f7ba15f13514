"""The forecast's verdict, and its screen as it fills in."""

import re

import pytest

from rip_core.analysis.forecast import Outlook
from rip_core.analysis.shares import Share
from rip_core.campaign import difficulty
from tests.web.tab import Tab


@pytest.mark.parametrize(
    ("lost", "unfinished", "death", "words", "level"),
    [
        (0.01, 0, 0.01, "Easy: a hero dies in 1%", 1),
        (0.1, 0, 0.01, "Fair: the party loses in 10%", 2),
        (0, 0, 0.18, "Hard: a hero dies in 18%", 3),
        (0.6, 0, 0.1, "Deadly: the party loses in 60%", 4),
        (0.1, 0.8, 0, "Stalemate: nobody wins in 80%", 0),
    ],
)
def test_the_verdict_weighs_losing_and_a_death(lost, unfinished, death, words, level):
    wins = {"party": Share(1 - lost - unfinished, 0), "foes": Share(lost, 0)}
    verdict = difficulty(Outlook(100, wins, Share(unfinished, 0), {}, 0, (), Share(death, 0)))
    assert (verdict.text, verdict.level) == (words, level)


def test_every_part_is_there_before_the_figures_are():
    def parts():
        return re.findall(r"<(?:section|tr|td|h2|svg)\b", tab.frame.html)

    tab = Tab()
    tab.send("sample")
    tab.send("go?to=forecast")
    before = parts()
    assert "Fighting…" in tab.page.text
    while "Fighting…" in tab.page.text:
        next(tab.session.background)
        tab.send("refresh")
    assert re.search(r"Party wins \S*\d%", tab.page.text)
    assert parts() == before


def test_back_leads_to_the_fight():
    tab = Tab()
    tab.send("sample")
    tab.send("go?to=forecast")
    tab.press(next(control for control in tab.page.controls if control.get("aria-label") == "Back"))
    assert tab.session.route.screen == "fight"


def test_a_grade_says_how_long_unless_the_fight_seldom_ends():
    def headline(unfinished, rounds):
        wins = {"party": Share(1 - unfinished, 0)}
        return difficulty(Outlook(100, wins, Share(unfinished, 0), {}, rounds, ())).headline

    assert headline(0, 4.6) == "Easy, about 5 rounds"
    assert headline(0, 1.2) == "Easy, about 1 round"
    assert headline(0.8, 40) == "Stalemate"
