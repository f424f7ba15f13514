"""What a GM who has read nothing meets first: short forms, plain words and few controls."""

import pytest

from rip_core.rules import DAY, HOUR, MINUTE
from rip_core.rules.wording import brief_span, rounded_span
from rip_core.saves import from_text
from rip_web.ui.creatures.traits import against_harm
from tests.web.screens.test_heroes import named, tap
from tests.web.tab import Tab

MENU = "show?dialog=menu"


def new_campaign(**typed):
    tab = Tab()
    tap(tab, "New campaign")
    tab.submit(**typed)
    return tab


def shown(tab, *actions):
    for action in actions:
        tab.send(action)
    return " ".join(tab.page.text.split())


def test_a_new_campaign_needs_nothing_typed_and_is_fantasy_with_rip_wounds():
    tab = new_campaign()
    campaign = tab.session.campaign
    assert (campaign.name, campaign.table.model) == ("New campaign", "rip")
    assert campaign.table.rules.fantasy
    tab.send("reset-rule")
    assert tab.session.rules.fantasy


def test_a_new_party_is_led_on_to_its_first_fight():
    tab = new_campaign()
    assert "chain, helmet, shield" in tap(tab, "Fighter")
    tab.submit(name="Hilda")
    assert "No foes yet" in tap(tab, "Done", "Start a fight")


@pytest.mark.parametrize("world", ["fantasy", "modern"])
def test_only_a_modern_campaign_lists_guns_and_robots(world):
    tab = new_campaign(name="North", world=world)
    tab.send("go?to=library&topic=bestiary")
    tab.submit(search="mindless")
    lists = [("War robot", shown(tab, "show-foes?most=99"))]
    lists += [
        (gear, shown(tab, "go?to=party", "show?dialog=add-sheet")) for gear in ("Rifle", "Vest")
    ]
    lists += [("A stray shot", shown(tab, "show?dialog=harm"))]
    assert [modern in text for modern, text in lists] == [world == "modern"] * len(lists)


def test_a_fantasy_campaign_has_guns_and_robots_when_asked():
    tab = new_campaign()
    tab.send("go?to=library&topic=bestiary")
    for asking in ({"search": "robot"}, {"search": "", "kind": "future"}):
        tab.submit(**asking)
        assert "War robot" in shown(tab)
    shown(tab, "go?to=party", "show?dialog=add-sheet")
    tab.enter(named(tab, "Add weapon")[0], "modern")
    picker = named(tab, "Add weapon")[0]
    assert "Rifle" in picker["text"]
    tab.enter(picker, picker["options"][-2])
    tab.submit(sheet__name="Ann")
    assert tab.session.table.creature(1).sheet.weapons[0].name == "Rifle"


@pytest.mark.parametrize(
    ("seconds", "said"),
    [
        (13 * DAY + 23 * HOUR, "2 weeks"),
        (7 * DAY, "a week"),
        (9 * DAY + 22 * HOUR, "10 days"),
        (2 * HOUR + 59 * MINUTE, "3 hours"),
        (40, "40 seconds"),
    ],
)
def test_spans_are_rounded_as_people_say_them(seconds, said):
    assert rounded_span(seconds) == said
    assert f"Time passes: {said if seconds % DAY else '7 days'}." in shown(
        new_campaign(), f"run?is=Skip&seconds={seconds}", "go?to=log"
    )


@pytest.mark.parametrize(
    ("seconds", "badge", "sentence"),
    [
        (9 * HOUR - MINUTE, "9 h", "9 hours"),
        (8 * HOUR + 40 * MINUTE, "8 h", "8 hours 40 minutes"),
        (4 * DAY - HOUR, "4 days", "4 days"),
    ],
)
def test_a_badge_agrees_with_the_sentence_beside_it(seconds, badge, sentence):
    assert (brief_span(seconds), rounded_span(seconds)) == (badge, sentence)


def at_the_bridge():
    tab = Tab()
    tab.send("sample-campaign")
    tab.send("play-scene?scene=sample3")
    return tab


def test_a_long_scene_has_its_tests_in_the_dock_too():
    tab = at_the_bridge()
    assert "Persuasion · against Brack’s will Extra dice" in " ".join(
        tap(tab, "Talk her round").split()
    )


def test_foes_who_give_up_before_a_blow_leave_the_fight_ready_to_end():
    tab = at_the_bridge()
    assert "End the fight" not in tap(tab, "Start the fight")
    tab.send("show?dialog=several")
    assert "Spoils" in tap(tab, "Foes", "Surrender", "End the fight")


def test_the_main_button_treats_a_dying_hero_before_it_moves_on():
    def main_buttons():
        return [c["text"].strip() for c in tab.page.controls if "primary" in c.get("class", "")]

    tab = at_the_bridge()
    tab.send("show?dialog=afflict&who=1")
    tab.submit(kind="disease", name="venom", strength="5", hours="1")
    tap(tab, "Move on", "Look after the party")
    assert main_buttons() == ["Treat Hilda"]
    tab.press(named(tab, "Treat Hilda")[-1])
    assert "% to succeed" in shown(tab)
    tap(tab, "Start")
    assert main_buttons() == ["On to the ninth stair"]


def test_the_toughness_of_a_target_is_put_in_words():
    [ogre] = from_text("Ogre")
    assert [trait.words for trait in against_harm(ogre.sheet)] == ["Tough: blows do 1 less"]


def test_an_added_row_is_open_and_brought_into_view():
    tab = new_campaign()
    for table in ("weapons", "blunt"):
        shown(tab, "go?to=house", f"show?dialog=table&name={table}")
        assert "data-reveal" not in tab.frame.html
        before = len(tab.page.controls)
        tap(tab, "Add a row")
        assert len(tab.page.controls) > before + 2
        assert tab.frame.html.count("data-reveal") == 1


# The counts are those of release 2.0, taken in the same way.
@pytest.mark.parametrize(
    ("actions", "most"),
    [
        (["sample"], 30),
        (["sample", MENU], 23),
        (["sample", "make-campaign?game={game}", "go?to=fight"], 30),
        (["sample", "make-campaign?game={game}", "go?to=fight", MENU], 25),
        (["sample-campaign", MENU], 21),
    ],
)
def test_the_fight_screen_and_the_menu_have_gained_no_control(actions, most):
    tab = Tab()
    tab.send(actions[0])
    shown(tab, *(action.format(game=tab.session.game.id) for action in actions[1:]))
    assert 20 <= len(tab.page.controls) <= most
