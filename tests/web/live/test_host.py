"""What the phones are shown, and what their taps may do."""

import pytest

from rip_core.fight import ready_foes
from rip_core.fight.commands import (
    AddCreatures,
    Attack,
    GiveTurn,
    NextTurn,
    SetCondition,
    SetFlag,
    SetWound,
    Volley,
)
from rip_core.saves import to_link
from rip_web.app.registry import do
from rip_web.live import views
from rip_web.rolls import play
from tests.salt_road import open_salt_road
from tests.web.live.phones import RELAY, LiveTab, Phone
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, SHAMAN


def live(sample="sample"):
    tab = LiveTab()
    tab.send(sample)
    return tab.go_live()


def answer(tab, number):
    key = next(c["data-do"] for c in tab.page.controls if c.get("data-key") == str(number))
    tab.send(key)


def attack(tab, target=BRANN, attacker=GOBLIN, die=5):
    tab.send(do(GiveTurn(attacker)))
    tab.send(do(Attack(target)))
    answer(tab, die)


def run(tab, command):
    play.start(tab.session, command)
    tab.send("refresh")


def told(tab):
    return " ".join(event.text for event in tab.session.game.last_events)


def test_nothing_is_live_until_a_relay_is_picked():
    tab = LiveTab()
    assert [tab.send(action).live for action in ("sample", "go-live", "close")] == [None] * 3


def test_a_tap_draws_no_view(monkeypatch):
    tab = live()
    tab.join("a", "Brann")
    tab.draws = False
    monkeypatch.setattr(views, "render", None)
    monkeypatch.setattr(views, "common_part", None)
    assert tab.send(do(NextTurn())).live["more"]


def test_a_fault_in_drawing_leaves_the_gms_page_alone(monkeypatch):
    tab = live()
    tab.draws = False
    tab.send(do(NextTurn()))
    monkeypatch.setattr(views, "common_part", None)
    frame = tab.app.handle({"do": "live", "news": {"draw": True}})
    assert (frame.html, bool(frame.fault), frame.live["more"]) == (None, True, False)


@pytest.mark.parametrize("model", ["rip", "basic", "standard", "progressive"])
def test_a_player_defends_and_sees_the_harm_in_every_model(model):
    tab = live(f"sample?model={model}")
    hero, foe = (
        next(c for c in tab.session.encounter.creatures if c.sheet.side == side)
        for side in ("party", "foes")
    )
    phone = tab.join("a", hero.name)
    while not tab.session.encounter.status(hero.id).hurt:
        attack(tab, hero.id, foe.id)
        assert f"{foe.name} attacks you with a 5" in phone.text
        phone.tap("Take the blow")
        if tab.session.game.pending:
            tab.send("roll-all")
    assert "Wounds Unhurt" not in phone.text
    assert told(tab).partition(".")[0] in phone.text


def test_the_own_view_has_conditions_penalties_and_healing_times():
    tab = live()
    mine, other = tab.join("a", "Brann"), tab.join("b", "Isa")
    tab.send(do(SetWound(BRANN, 0, "left arm", "damaged")))
    run(tab, SetCondition((BRANN,), "prone"))
    for words in (
        "Damaged left arm",
        "−1 die to attack",
        "Conditions Prone",
        "Left arm in 2 weeks",
    ):
        assert words in mine.text
    assert "2 weeks" not in other.text


def test_a_die_that_outruns_the_redrawing_counts_for_the_chosen_defence():
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    dodge, six = phone.token("Dodge"), phone.token(6)
    tab.draws = False
    phone.offer(dodge).offer(six)
    assert "Brann dodges Goblin 1" in told(tab)


def test_an_answer_is_used_once_and_only_by_its_hero():
    tab = live()
    brann, isa, nobody = tab.join("a", "Brann"), tab.join("b", "Isa"), tab.join("c")
    attack(tab)
    six, waiting = brann.token(6), tab.session.game.pending
    assert isa.token(6) is None
    for phone, token in ((isa, six), (nobody, six), (brann, "undo"), (brann, "")):
        phone.offer(token)
    assert tab.session.game.pending == waiting

    brann.offer(six)
    assert "Brann parries" in told(tab)
    tab.send("undo")
    attack(tab)
    brann.offer(six)
    assert tab.session.game.pending == waiting


@pytest.mark.parametrize("draws", [True, False])
@pytest.mark.parametrize(
    "first", ["answer", "cancel", "take-back-answer", f"free-hero?who={BRANN}"]
)
def test_a_late_answer_is_not_used(first, draws):
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    six, tab.draws = phone.token(6), draws
    answer(tab, 1) if first == "answer" else tab.send(first)
    before = tab.session.encounter, tab.session.game.pending
    phone.offer(six)
    assert (tab.session.encounter, tab.session.game.pending) == before


def test_an_answer_is_not_used_once_another_tab_has_moved_on():
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    other = LiveTab(tab.storage)
    other.send("cancel")
    phone.tap(6)
    assert "parries" not in told(tab)


def test_roll_it_all_waits_for_a_connected_player_but_not_twice():
    tab = live()
    phone = tab.join("a", "Brann")
    while not tab.session.game.pending:
        tab.send(do(GiveTurn(GOBLIN)))
        tab.send(do(Attack(BRANN)))
        tab.send("roll-all")
    assert phone.token("Roll for me")
    tab.send("roll-all")
    assert (tab.session.game.pending, phone.token("Roll for me")) == (None, None)


def test_each_player_answers_for_their_own_part_of_a_volley():
    tab = live()
    phones = {"Brann": tab.join("a", "Brann"), "Isa": tab.join("b", "Isa")}
    asked = set()
    while len(asked) < 2:
        run(tab, Volley(tuple(range(GOBLIN, GOBLIN + 4)), (BRANN, ISA)))
        while tab.session.game.pending:
            waiting = [name for name, phone in phones.items() if phone.token("Dodge")]
            assert len(waiting) <= 1
            if waiting:
                phones[waiting[0]].tap("Dodge", 6)
                asked.update(waiting)
            else:
                tab.send("roll-all")
    said = " ".join(event.text for event in tab.session.game.events())
    assert ("Brann dodges" in said, "Isa dodges" in said, " hits " in said) == (True, True, False)


def test_a_player_dodges_a_breath_that_has_no_attack_die():
    tab = live()
    phones = [tab.join(hero, hero) for hero in ("Brann", "Isa", "Odo", "Wren")]
    run(tab, AddCreatures(next(foe for foe in ready_foes() if foe.name == "Dragon")))
    tab.send(do(GiveTurn(tab.session.encounter.last_id)))
    tab.send("play-foes")
    (phone,) = (phone for phone in phones if "Dragon attacks you" in phone.text)
    assert "attacks you with" not in phone.text
    phone.tap(6)
    assert "attacks you" not in phone.text


def test_an_answer_leaves_open_what_the_gm_has_open():
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    tab.send("show?dialog=menu")
    phone.tap(6)
    assert ("parries" in told(tab), tab.session.route.dialog) == (True, "menu")


def test_a_hero_is_held_by_one_phone_until_it_is_freed_even_through_a_reload():
    tab = live()
    late = tab.join("b")
    token = late.token("Brann")
    tab.join("a", "Brann")
    assert "Who are you" in late.offer(token).text

    tab = LiveTab(tab.storage)
    assert "Who are you" not in Phone(tab, "a").text
    tab.send(f"free-hero?who={BRANN}")
    assert "Who are you" in Phone(tab, "a").text
    assert "Who are you" not in Phone(tab, "b").tap("Brann").text


def test_secrets_change_no_view():
    tab = live()
    tab.send(do(SetFlag(SHAMAN, "hidden", True)))
    tab.join("a", "Brann")
    tab.join("tv", "Just watch")
    assert not any("shaman" in html.lower() for html in tab.views.values())
    before = dict(tab.views)
    run(tab, SetCondition((BRANN,), "cursed", secret=True))
    tab.send(do(SetWound(SHAMAN, 0, "left arm", "damaged")))
    tab.send(f"run?is=Attack&attacker={SHAMAN}&target={BRANN}&free=1")
    answer(tab, 5)
    assert tab.views == before


def test_the_keys_stay_out_of_backups_files_links_and_views():
    tab = live()
    seed = tab.orders["seed"]
    tab.join("a", "Brann")
    sent = [tab.send(action).download.text for action in ("back-up", "export")]
    for text in (*sent, to_link(tab.session.encounter), *tab.views.values()):
        assert seed not in text
        assert RELAY not in text


def test_stopping_keeps_the_link_and_revoking_replaces_it_once():
    tab = live()
    seed = tab.orders["seed"]
    tab.join("a", "Brann")
    assert tab.send("stop-live").live == {"seed": ""}
    assert tab.send("go-live").live["seed"] == seed
    revoke = next(c["data-do"] for c in tab.page.controls if "revoke" in c.get("data-do", ""))
    first, second = tab.send(revoke).live, tab.send(revoke).live
    assert first["revoked"] == [{"seed": seed, "relay": RELAY}]
    assert (second["seed"], tab.seats) == (first["seed"], {})
    assert first["seed"] != seed


def test_the_second_window_never_speaks_for_the_table():
    tab = live()
    assert LiveTab(tab.storage, at=f"#/tv?game={tab.session.game.id}").orders == {}


def test_the_link_follows_a_fight_into_its_campaign_and_shows_nothing_being_prepared():
    tab = live()
    seed, phone = tab.orders["seed"], tab.join("a", "Brann")
    tab.send(f"make-campaign?game={tab.session.game.id}")
    assert (tab.orders["seed"], "Who are you" in phone.text) == (seed, False)

    open_salt_road(tab)
    phone = tab.go_live().join("a")
    before = phone.html
    seed, fight = tab.orders["seed"], tab.session.campaign.fights[0]
    tab.send(f"open-scene?scene={fight.id}")
    tab.tell(afresh=True)
    assert (fight.name in tab.page.text, phone.html) == (True, before)
    tab.send(f"play-scene?scene={fight.id}")
    assert (fight.name in phone.text, "Round 1" in phone.text) == (False, False)
    tab.send("start-fight")
    assert (fight.name in phone.text, "Round 1" in phone.text) == (False, True)
    assert tab.orders["seed"] == seed
