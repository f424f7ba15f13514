"""The GM is told when a blow would land on a fresh wound."""

from tests.web.screens.test_dialogs import BRANN, GOBLIN, play

NOTE = "Hit again: 1 worse"


def test_a_fresh_wound_is_named_as_the_place_is_picked_and_in_why():
    tab = play(
        f"run?is=SetWound&who={GOBLIN}&wound=0&place=head&severity=damaged",
        f"run?is=Attack&target={GOBLIN}",
    )
    assert NOTE not in tab.page.text
    tab.send(f"answer?key=attack:{BRANN}&word=hit")
    assert tab.page.text.count(NOTE) == 1
    tab.send(f"answer?key=place:{GOBLIN}&word=neck")
    assert NOTE not in tab.page.text
    tab.send("take-back-answer")
    tab.send(f"answer?key=place:{GOBLIN}&word=head")
    assert NOTE in tab.page.text
    tab.send("roll-all")
    reasons = [why.rule for event in tab.session.game.last_events for why in event.why]
    assert "hit-again" in reasons
