"""A campaign between two devices, through Share, the preview and the GM's choices."""

import json

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign import prepared_from, recap
from rip_core.fight import sample
from rip_core.fight.commands import (
    AddCreatures,
    Attack,
    EditCreature,
    EndFight,
    GiveTurn,
    NextTurn,
    SetHerbs,
    SetModel,
    SetRules,
    SetState,
    SetWound,
    Skip,
)
from rip_core.rules import HOUR, Sheet
from rip_core.rules.sheet import Skill
from rip_core.saves import MAX_BYTES, read_link, split_link, to_link
from rip_web.rolls import play
from rip_web.screens.sharing import sharing
from tests.salt_road import open_salt_road
from tests.web.live.test_host import answer
from tests.web.tab import ADDRESS, Tab


def press(tab, *words):
    tab.press(next(c for c in tab.page.controls if all(w in c.get("data-do", "") for w in words)))
    return tab


def link_of(tab, more=""):
    tab.send(f"show?dialog=share{more}")
    link = next(c["value"] for c in tab.page.controls if c.get("aria-label") == "Link")
    tab.send("close")
    return link


def preview(sender, receiver, way="link"):
    if way == "link":
        receiver.send("show?dialog=paste")
        receiver.submit(text=f"Here it is: <{link_of(sender)}>")
    else:
        file = sender.send("export" if way == "file" else "back-up").download.text
        receiver.send("restore", file.encode())
    return receiver


@pytest.fixture
def devices():
    laptop, phone = Tab(), Tab()
    open_salt_road(laptop)
    assert "New to this device" in preview(laptop, phone).page.text
    return laptop, press(phone, "receive")


def holdings(tab):
    [summary] = tab.session.repository.listing()
    campaign = tab.session.repository.open(summary.id).campaign
    return campaign._replace(versions=()), tab.session.repository.entries()


@pytest.mark.parametrize("way", ["link", "file", "backup"])
def test_every_way_leads_to_the_same_preview_choice_and_undo(devices, way):
    laptop, phone = devices
    for tab, notes in ((laptop, "By night"), (phone, "By day")):
        play.start(tab.session, k.SetFightNotes("wells", notes))
    play.start(laptop.session, k.NewFight("inn", "The inn"))
    laptop.session.repository.save_entries({"imp": Sheet("Imp")})
    play.start(phone.session, SetHerbs(3))
    before = holdings(phone)
    text = preview(laptop, phone, way).page.text
    assert all(words in text for words in ("By night", "By day", "The inn", "Imp"))
    assert holdings(phone) == before
    press(press(phone, "choose-version", "theirs"), "receive").send("receive")
    merged, library = holdings(phone)
    assert (merged.scene("wells").notes, merged.table.herbs) == ("By night", 3)
    assert [f.notes for f in merged.fights if "other version" in f.name] == ["By day"]
    assert "imp" in library
    phone.send("undo")
    assert holdings(phone) == before
    phone.send("redo")
    press(preview(phone, laptop, way), "receive")
    assert holdings(laptop) == holdings(phone)
    assert "already has all of this" in preview(laptop, phone, way).page.text


def test_the_table_that_is_not_chosen_can_be_gone_back_to(devices):
    laptop, phone = devices
    for herbs, tab in enumerate(devices, 2):
        play.start(tab.session, SetHerbs(herbs))
    press(press(preview(laptop, phone), "receive"), "dialog=set-aside")
    assert phone.session.encounter.herbs == 3
    assert press(phone, "swap-table").session.encounter.herbs == 2


def run(tab, *commands):
    for command in commands:
        play.start(tab.session, command)


def raised(tab, level):
    sheet = tab.session.encounter.creature("Brann").sheet
    return EditCreature(1, sheet._replace(skills=(Skill("melee", level), *sheet.skills[1:])))


def words(tab):
    return " ".join(tab.page.text.split())


def test_a_raised_skill_and_a_played_fight_merge_with_no_question(devices):
    laptop, phone = devices
    run(laptop, raised(laptop, 5))
    run(phone, k.StartFight("wells"), k.LeaveFight())
    text = words(preview(laptop, phone))
    assert "Brann Melee 5 Changed" in text
    assert "on both" not in text
    assert ("Open encounter" in text, text.endswith("Merge")) == (False, True)
    campaign = press(phone, "receive").session.campaign
    assert (campaign.party[0].sheet.skill("melee"), campaign.times_played("wells")) == (5, 1)


@pytest.mark.parametrize("keep_mine", [False, True])
def test_the_cards_say_what_differs_and_the_table_played_further_is_the_default(devices, keep_mine):
    laptop, phone = devices
    run(laptop, Skip(HOUR), k.Retire(3))
    run(phone, k.StartFight("wells"), SetWound(2, 0, "torso", "damaged"), k.LeaveFight())
    text = words(preview(phone, laptop))
    assert "Keep mine No fight finished Day 1, 13:00 Isa: unhurt Odo: retired" in text
    assert ("Odo: in the party" in text, "A table, set aside" in text) == (True, False)
    assert "Played further Fought Thieves at the wells Day 1, 12:00 Isa: damaged torso" in text
    if keep_mine:
        press(laptop, "choose-version", "part=play")
    assert press(laptop, "receive").session.campaign.times_played("wells") == (not keep_mine)


def test_a_trial_that_is_set_aside_leaves_nothing_in_the_players_log(devices):
    laptop, phone = devices
    run(laptop, k.StartFight("pans"), SetState(1, "dead"))
    run(phone, k.StartFight("wells"), *[NextTurn()] * 4)
    press(preview(phone, laptop, "file"), "receive")
    assert "dead" not in " ".join(event.text for event in laptop.session.game.public_events(99))
    laptop.send("go?to=journal")
    assert "Brann died" not in words(laptop)


def test_cards_of_sheets_rules_and_long_notes_show_where_they_part(devices):
    laptop, phone = devices
    for tab, number in ((laptop, 7), (phone, 8)):
        rules = tab.session.encounter.rules._replace(cycle_seconds=number)
        notes = k.SetFightNotes("wells", f"{'Sand. ' * 60}There are {number} mules.")
        run(tab, raised(tab, number), SetRules(rules), notes)
    text = words(preview(laptop, phone))
    assert "Keep mine Melee 8 Use the one sent Melee 7" in text
    assert "Keep mine 8 Use the one sent 7" in text
    assert all(f"There are {number} mules." in text for number in (7, 8))
    press(phone, "receive").send("show?dialog=share")
    press(press(press(phone, "dialog=set-aside"), "swap-version"), "discard-version")
    table = phone.session.encounter
    assert {table.creature("Brann").sheet.skill("melee"), table.rules.cycle_seconds} == {7, 8}
    assert len(phone.session.campaign.other_versions) == 1


def test_a_backup_offers_a_prepared_fight_that_was_deleted(devices):
    laptop, _ = devices
    backup = laptop.send("back-up").download.text.encode()
    run(laptop, k.RemoveFight("pans"), k.RemoveFight("tower"))
    laptop.send("restore", backup)
    assert "Scenes that you have deleted The toll tower" in words(laptop)
    assert "already has all" not in words(laptop)
    press(press(laptop, "choose-version", "pans"), "receive")
    assert [fight.id for fight in laptop.session.campaign.fights] == ["wells", "pans"]
    laptop.send("undo")
    assert [fight.id for fight in laptop.session.campaign.fights] == ["wells"]


def test_the_senders_library_can_be_left_out(devices):
    laptop, phone = devices
    laptop.session.repository.save_entries({"imp": Sheet("Imp")})
    press(press(preview(laptop, phone), "choose-library"), "receive")
    assert "imp" not in phone.session.repository.entries()


def test_codes_are_scanned_in_any_order_each_in_a_new_tab(devices, monkeypatch):
    laptop, storage, codes = devices[0], {}, []
    draw = sharing.qr_code
    monkeypatch.setattr(sharing, "qr_code", lambda link: codes.append(link) or draw("x"))
    notes = "".join(chr(0x4E00 + n * n % 20_000) for n in range(600))
    play.start(laptop.session, k.SetFightNotes("wells", notes))
    laptop.send("show?dialog=share&part=1")
    assert (codes, "QR code" in laptop.frame.html) == ([], False)  # the dialog is painted first
    assert "QR code" in laptop.send("idle").html
    while len(set(codes)) == len(codes):
        laptop.press(next(c for c in laptop.page.controls if c.get("aria-label") == "Next code"))
        laptop.send("idle")
    assert f"Code 1 of {len(codes) - 1}" in laptop.page.text
    assert max(map(len, codes)) <= 1_000
    first, second, *rest = (code.removeprefix(ADDRESS) for code in codes[:-1])
    Tab(storage, at="#" + split_link(to_link(sample()), 200)[0])
    for code in (*rest[::-1], first, first):
        phone = Tab(storage, at=code)
    assert "Still missing: 2." in phone.page.text
    assert holdings(press(Tab(storage, at=second), "receive")) == holdings(laptop)


def test_one_prepared_fight_goes_into_any_campaign_once_and_without_the_party(devices):
    link, friend = link_of(devices[0], "&kind=fight&fight=wells"), Tab()
    assert "Brann" not in repr(read_link(link))
    for _ in range(2):
        friend = press(Tab(friend.storage, at=link.removeprefix(ADDRESS)), "show-secrets")
        press(friend, "receive")
        campaign, _ = holdings(friend)
        assert ([fight.id for fight in campaign.fights], campaign.party) == (["wells"], ())
    assert "has all of that already" in friend.page.text
    other = Tab(friend.storage, at="#" + to_link(prepared_from(sample("basic"), "ford")))
    assert "start unhurt" in press(other, "show-secrets").page.text
    press(other, "receive")
    assert len(holdings(other)[0].fights) == 2


def test_the_fight_on_the_table_goes_as_a_one_off(devices):
    laptop, _ = devices
    play.start(laptop.session, k.StartFight("wells"))
    assert read_link(link_of(laptop, "&kind=now")) == laptop.session.encounter


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:-200], "cannot be opened"),
        (lambda text: text + " " * MAX_BYTES, "limit"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer"),
        (lambda text: json.dumps(json.loads(text) | {"log": [{"entries": 0}]}), "Log"),
    ],
)
def test_a_spoilt_file_is_refused_and_changes_nothing(devices, spoil, words):
    laptop, phone = devices
    before = holdings(phone)
    phone.send("restore", spoil(laptop.send("export").download.text).encode())
    assert phone.session.notice.alert
    assert words in phone.page.text
    assert holdings(phone) == before


def test_the_logs_filter_does_not_take_a_new_heros_old_id_for_a_foes(devices):
    laptop, phone = devices
    play.start(laptop.session, AddCreatures(Sheet("Kit", "party")))
    old_id = laptop.session.encounter.creature("Kit").id
    play.start(phone.session, k.StartFight("wells"))
    play.start(phone.session, SetState(old_id, "dead"))
    game = press(preview(laptop, phone, "file"), "receive").session.game
    assert "Kit" in " ".join(event.text for event in game.events())
    found = " ".join(event.text for entry in game.search(who=old_id) if entry for event in entry)
    assert ("Kit" in found, "Mule thief 1" in found) == (False, True)


def test_the_preview_names_each_row_of_a_list_and_asks_about_none(devices):
    laptop, phone = devices
    rules = laptop.session.rules
    hands, first, second, *rest = rules.weapons
    weapons = (hands, first._replace(name="Bodkin"), *rest, hands._replace(name="Sap", listed=""))
    play.start(laptop.session, SetRules(rules._replace(weapons=weapons)))
    play.start(phone.session, SetRules(rules._replace(weapons=rules.weapons[:-1])))
    text = " ".join(preview(laptop, phone).page.text.split())
    assert "Weapon list: Bodkin Name “Bodkin” Changed" in text
    assert f"Weapon list: {second.name} A house rule Removed" in text
    assert "Weapon list: Sap A house rule New" in text
    assert "Changed on both" not in text


def test_a_finished_fight_is_named_in_the_recap_on_both_devices(devices):
    laptop, phone = devices
    for command in (k.StartFight("wells"), k.LeaveFight()):
        play.start(laptop.session, command)
    laptop.send("go?to=journal")
    assert "wells" not in recap(laptop.session.campaign)
    press(laptop, "ShowFightName")
    assert laptop.session.route.screen == "journal"
    assert "Its name in the recap" in preview(laptop, phone).page.text
    assert "Thieves at the wells" in recap(press(phone, "receive").session.campaign)
    assert "wells" not in recap(press(laptop, "ShowFightName").session.campaign)


def test_an_evening_that_moved_on_outranks_a_longer_try_out(devices):
    laptop, phone = devices
    run(laptop, k.StartFight("pans"), *[NextTurn()] * 24, EndFight())
    run(phone, k.StartFight("wells"), *[NextTurn()] * 9, k.LeaveFight())
    text = words(preview(phone, laptop))
    assert "Keep mine Fought The king of the salt pans" in text
    assert "Played further Fought Thieves at the wells" in text
    assert press(laptop, "receive").session.campaign.times_played("wells") == 1


def test_the_cards_name_a_damage_model_that_differs(devices):
    laptop, phone = devices
    run(laptop, SetModel("progressive"))
    run(phone, k.StartFight("wells"))
    text = words(preview(phone, laptop))
    assert "Keep mine Between fights Progressive damage Use the one sent" in text


@pytest.mark.parametrize("other_table", [False, True])
def test_a_half_done_roll_outlasts_a_merge_of_writing(devices, other_table):
    laptop, phone = devices
    run(laptop, raised(laptop, 5), AddCreatures(Sheet("Kit", "party")))
    run(laptop, *(SetHerbs(number) for number in range(5 * other_table)))
    run(phone, k.StartFight("wells"), GiveTurn(5), Attack(1))
    phone.send("refresh")
    answer(phone, 5)
    roll = phone.session.game.pending
    assert roll.answers
    session = press(preview(laptop, phone, "file"), "receive").session
    assert session.game.pending == (None if other_table else roll)
    assert ("half done is dropped" in session.notice.text) == other_table
    assert session.route.screen == ("party" if other_table else "fight")


def test_a_table_set_aside_gives_way_to_its_own_continuation(devices):
    laptop, phone = devices
    run(laptop, Skip(HOUR))
    run(phone, k.StartFight("wells"), *[NextTurn()] * 4)
    press(preview(laptop, phone, "file"), "receive")
    run(laptop, Skip(HOUR))
    session = press(preview(phone, laptop, "file"), "receive").session
    assert [each.play.table.now for each in session.campaign.set_aside] == [14 * HOUR]
    assert "A table is set aside" in session.notice.text
