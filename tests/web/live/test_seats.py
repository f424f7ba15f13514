"""A phone keeps its own hero and no other, and the GM's page says truly who is there."""

import json

from rip_core.campaign import merge
from rip_core.fight.commands import AddCreatures, Attack, EditCreature, NextTurn, SetFlag, SetWound
from rip_core.rules import Sheet
from rip_core.saves import to_link
from rip_web.app.registry import do
from rip_web.live import views
from rip_web.live.seating import reseated
from rip_web.storage import channels
from tests.core.campaign.test_campaign import run as run_in_campaign
from tests.salt_road import salt_road
from tests.web.live.phones import RELAY, LiveTab, Phone
from tests.web.live.test_host import answer, attack, live, run, told
from tests.web.live.test_owner import marked_live
from tests.web.screens.test_dialogs import BRANN, GOBLIN


def add_hero(tab, name):
    run(tab, AddCreatures(Sheet(name, side="party")))


def hero_of(phone):
    return phone.html.partition('id="pane-me"')[2].partition('"auto">')[2].partition("<")[0]


def tap_link(tab, label):
    tab.press(next(c for c in tab.page.controls if c.get("text", "").strip() == label))


def test_the_docks_mark_follows_a_phone_that_leaves_comes_back_or_gives_up_its_hero():
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    marks = [marked_live(tab)]
    for phones in ([], ["a"]):
        tab.tell(state="live", phones=phones)
        marks.append(marked_live(tab))
    phone.tap("Pick another hero")
    marks.append(marked_live(tab))
    phone.tap("Brann")
    assert [*marks, marked_live(tab)] == [True, False, True, False, True]


def test_the_docks_mark_comes_back_after_a_reload():
    tab = live()
    tab.join("a", "Brann")
    attack(tab)
    tab = LiveTab(tab.storage, at=tab.frame.fragment)
    assert not marked_live(tab)
    phone = tab.join("a")
    assert (marked_live(tab), bool(phone.token("Dodge"))) == (True, True)


def test_a_die_tapped_while_the_relay_was_down_counts_when_it_is_back():
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    dodge, six = phone.token("Dodge"), phone.token(6)
    tab.tell(state="unreachable", phones=[])
    phone.offer(dodge).offer(six)
    assert "Brann dodges Goblin 1" in told(tab)


def test_after_undo_and_a_new_add_a_phone_is_not_the_new_hero():
    tab = live()
    add_hero(tab, "Tam")
    newcomer = tab.join("b")
    tams_button = newcomer.token("Tam")
    phone = tab.join("a", "Tam")
    tab.send("undo")
    assert "Who are you" in phone.text
    tab.send("redo")
    assert hero_of(phone) == "Tam"
    tab.send("undo")
    add_hero(tab, "Ulla")
    assert (hero_of(phone), hero_of(newcomer.offer(tams_button))) == ("", "")
    assert (tab.session.live.heroes, hero_of(newcomer.tap("Ulla"))) == (set(), "Ulla")


def test_a_seat_follows_a_rename_but_not_a_new_hero_even_while_not_live():
    tab = live()
    add_hero(tab, "Tam")
    tam, brann = tab.join("a", "Tam"), tab.join("b", "Brann")
    tab.send("stop-live")
    tab.send("undo")
    add_hero(tab, "Ulla")
    sheet = tab.session.encounter.creature(BRANN).sheet
    run(tab, EditCreature(BRANN, sheet._replace(name="Sir Brann")))
    tab.send("go-live")
    assert (hero_of(tam), hero_of(brann)) == ("", "Sir Brann")
    tab.send("undo")
    assert hero_of(brann) == "Brann"


def test_a_hidden_scout_keeps_its_seat_and_nobody_else_gets_a_sign_of_it():
    tab = live()
    scout = tab.join("a", "Brann")
    others = tab.join("b", "Isa"), tab.join("c", "Just watch"), tab.join("d")
    tab.send(do(SetFlag(BRANN, "hidden", on=True)))
    before = [phone.html for phone in others]
    tab.send(do(SetWound(BRANN, 0, "left arm", "damaged")))
    assert (hero_of(scout), "Damaged left arm" in scout.text) == ("Brann", True)
    tab.send(do(Attack(BRANN, GOBLIN, free=True)))
    answer(tab, 5)
    scout.tap("Dodge", 6)
    assert "Brann dodges" in told(tab)
    assert [phone.html for phone in others] == before
    assert not any("Brann" in html for html in before)


def test_a_phone_that_has_lost_its_storage_asks_the_gm_for_its_hero():
    tab = live()
    old, new = tab.join("old", "Brann"), tab.join("new")
    assert new.token("Brann") is None
    tab.tell(state="live", phones=["new"])
    new.tap("Brann")
    assert (hero_of(new), "The GM has been asked" in new.text) == ("", True)
    assert "A new phone asks for Brann" in tab.page.text
    tap_link(tab, "Hand over")
    assert (hero_of(new), hero_of(old)) == ("Brann", "")


def test_a_request_that_the_gm_missed_waits_in_the_dialog():
    tab = live()
    tab.join("old", "Brann")
    tab.tell(state="live", phones=[])
    new = tab.join("new", "Brann")
    for action in (do(NextTurn()), "go-live"):
        tab.send(action)
    tap_link(tab, "Hand over")
    assert hero_of(new) == "Brann"


def test_a_revoked_link_is_remembered_until_its_own_relay_has_been_told():
    tab = live()
    first = tab.orders["seed"]
    tab.send("revoke-link")
    second = tab.orders["seed"]
    tab.send("show?dialog=relay")
    tab.submit(relay="wss://other.example.org")
    tab = LiveTab(tab.storage)
    assert tab.orders["revoked"] == [{"seed": seed, "relay": RELAY} for seed in (first, second)]
    tab.tell(ended=first)
    assert tab.orders["revoked"] == [{"seed": second, "relay": RELAY}]


def test_a_revoke_that_format_2_stored_is_told_too():
    tab = live()
    tab.join("a", "Brann")
    stored = json.loads(tab.storage[channels.KEY])
    stored["channels"][0]["replaces"] = "5" * 64
    tab = LiveTab(tab.storage | {channels.KEY: json.dumps(stored)})
    assert tab.orders["revoked"] == [{"seed": "5" * 64, "relay": RELAY}]
    assert hero_of(Phone(tab, "a")) == "Brann"


def test_views_that_cannot_be_drawn_are_withdrawn_and_then_come_back(monkeypatch):
    tab = live()
    phone = tab.join("a", "Brann")
    tab.draws = False
    tab.send(do(NextTurn()))
    with monkeypatch.context() as broken:
        broken.setattr(views, "common_part", None)
        frame = tab.app.handle({"do": "live", "news": {"draw": True}})
    assert frame.live["views"] == {"": None, str(BRANN): None}
    tab.draws, tab.views = True, {}
    tab.send(do(NextTurn()))
    assert hero_of(phone) == "Brann"


def test_a_screen_that_may_lock_is_told_once_and_stays_in_the_dialog():
    tab = live()
    tab.tell(awake=False)
    assert "will not keep the screen awake" in tab.page.text
    tab.send(do(NextTurn()))
    for awake in (True, False):
        tab.tell(awake=awake)
    assert "screen awake" not in tab.page.text
    tab.send("go-live")
    assert "will not keep the screen awake" in tab.page.text
    tab.tell(awake=True)
    assert "screen awake" not in tab.page.text


def test_a_seat_follows_a_hero_whom_a_merge_gives_a_new_id():
    road = salt_road("road")
    laptop, phone = (
        run_in_campaign(road, AddCreatures(Sheet(name, "party"))) for name in ("Kit", "Lou")
    )
    seat = channels.Seat("a", laptop.table.creature("Kit").id, "Kit")
    channel = channels.Channel("road", "0" * 64, RELAY, seats=(seat,))
    merged = merge(laptop, run_in_campaign(phone, SetWound("Lou", 0, "head", "damaged"))).campaign
    followed = reseated(channel, laptop.table, merged.table)
    assert merged.table.creature(seat.hero).name == "Lou"
    assert merged.table.creature(followed.seats[0].hero).name == "Kit"
    assert reseated(followed, merged.table, laptop.table) == channel


def test_a_phone_stays_live_and_can_answer_while_the_gm_previews_a_link():
    tab = live()
    phone, seed = tab.join("a", "Brann"), tab.orders["seed"]
    attack(tab)
    tab.send("show?dialog=paste")
    tab.submit(text=to_link(salt_road("road")))
    assert (tab.session.route.screen, tab.orders["seed"]) == ("link", seed)
    previewing = tab.session.route
    phone.tap("Dodge", 6)
    assert "Brann dodges" in phone.text
    assert tab.session.route == previewing
