"""A walk through every screen and dialog, in each state that changes how it looks.

`walk(page)` yields the name of each stop while the page shows it. It moves by sending actions,
as the buttons do, and enters the dice that decide where it goes next.
"""

from urllib.parse import quote

from rip_core.campaign import sample_campaign
from rip_core.campaign.travelling import Traveller
from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter, ready_foes, sample
from rip_core.fight.commands import AddCreatures
from rip_core.heroes import ready_heroes
from rip_core.rules import Thing
from rip_core.saves import split_link, to_file, to_link
from rip_web.app.routes import Route, split
from tests.browser.driving import wait_for_work
from tests.salt_road import salt_road

# The longest names allowed, of the kinds that break layouts.
UNBROKEN = "W" * 80
SPACED = "Sir Reginald Archibald Featherstonehaugh the Younger, Warden of the Eastern Fens"
ARABIC = ("عبد الرحمن بن محمد بن خلدون الحضرمي " * 3)[:80].strip()
EMOJI = "🐉🔥" * 40
CROWD = 60


def do(page, *actions):
    """Send actions, and fail if the app refuses one."""
    refusal = page.evaluate(
        """async actions => {
            for (const action of actions) {
                ripPage.send({ do: action });
                while (document.getElementById("working")) await new Promise(requestAnimationFrame);
                const alert = document.querySelector("#notices .danger, .dialog > .danger");
                if (alert) return `${action}: ${alert.textContent}`;
            }
        }""",
        actions,
    )
    assert not refusal, refusal


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).first.click()
        wait_for_work(page)


def place(page, name):
    page.get_by_role("group", name="Places").get_by_role("button", name=name).last.click()


def route(page):
    return Route.parse(page.evaluate("location.hash"))


def whereabouts(page):
    """The names of the screen and of the dialog, if any, that the page shows."""
    here = route(page)
    return here.screen, split(here.dialog)[0]


def crowd():
    """An encounter of 60, with awkward names on everything that has one."""
    hero, foe = (sample().creatures[at].sheet for at in (0, 4))
    weapons = (hero.weapons[0]._replace(name=UNBROKEN), *hero.weapons[1:])
    skills = (*hero.skills, hero.skills[0]._replace(name=UNBROKEN))
    commands = (
        AddCreatures(hero._replace(name=UNBROKEN, weapons=weapons, skills=skills, notes=EMOJI)),
        AddCreatures(foe._replace(name=SPACED, extra=False)),
        AddCreatures(hero._replace(name=ARABIC)),
        AddCreatures(foe._replace(name=EMOJI)),
        AddCreatures(foe, CROWD - 4),
    )
    encounter = new_encounter(SPACED, "rip")
    for command in commands:
        encounter, _ = apply(encounter, command, Answers())
    return encounter


def lair():
    """The sample's four heroes, and a dragon."""
    dragon = next(sheet for sheet in ready_foes() if sheet.name == "Dragon")
    encounter = new_encounter("The kiln", "rip")
    for sheet in (*(hero.sheet for hero in sample().creatures[:4]), dragon):
        encounter, _ = apply(encounter, AddCreatures(sheet), Answers())
    return encounter


def _dialogs(page, *dialogs):
    for dialog in dialogs:
        do(page, "show?dialog=" + dialog.replace("?", "&"))
        assert whereabouts(page)[1] == split(dialog)[0], f"{dialog} did not open"
        yield f"sheet {dialog}"
    do(page, "close")


def _screens(page, *screens):
    for screen in screens:
        do(page, "go?to=" + screen.replace("?", "&"))
        assert whereabouts(page)[0] == split(screen)[0], f"{screen} did not open"
        yield f"screen {screen}"


def _settle(page):
    if whereabouts(page)[1] == "roll":
        do(page, "roll-all")


def _visit(page, fragment):
    page.evaluate("at => ripPage.send({ do: `visit?at=${at}` })", quote(fragment))
    wait_for_work(page)


def first_visit(page):
    do(page, "go?to=start")
    yield "start"
    yield from _dialogs(page, "samples", "paste", "new")
    do(page, "show?dialog=new")
    tap(page, "Create")
    yield "empty fight"
    do(page, "show?dialog=add")
    yield "no lines yet"
    lines = f"6 orcs\n{UNBROKEN}: party, sword\n2 wolves: furr, {UNBROKEN}"
    page.get_by_role("textbox", name="Creatures").fill(lines)
    yield "lines with slips"
    do(page, "show?dialog=add-sheet")
    tap(page, "Add")
    yield "a refused form"
    do(page, "close")


def rip_fight(page):
    do(page, "sample")
    yield "fight"
    yield from _dialogs(page, "menu", "act", "cast", "begin", "postpone", "order", "harm")
    yield from _dialogs(page, "shortcuts")
    do(page, "run?is=Attack&target=6")
    yield "attack"
    tap(page, "5", "More")
    yield "defence, with every chip"
    tap(page, "2")
    yield "place"
    place(page, "Torso")
    yield "wound"
    tap(page, "3")
    yield "result"
    yield from _dialogs(page, "why", "change", "react?who=2", "share", "share?kind=players")
    yield from _dialogs(page, "show-words", "relay")
    do(page, "go-live")
    page.get_by_role("textbox", name="Relay").fill("ws://127.0.0.1:1")
    tap(page, "Connect")
    yield "live"
    do(page, "stop-live")
    do(page, "lock")
    yield "players"
    do(page, "unlock")
    yield from _screens(page, "log", "forecast")
    page.get_by_label("What if").select_option(index=1)
    page.get_by_text("±").first.wait_for()
    do(page, "forecast?stop=1")
    yield "forecast, what if"
    yield from _dialogs(page, "tactics")


def conditions_and_mobs(page):
    do(page, "sample", "run?is=SetCircumstance&name=Dark", "run?is=SetCircumstance&name=Prone")
    do(page, *(f"run?is=SetState&who={who}&state=down" for who in (5, 6, 9)))
    do(page, "run?is=SetCounter&name=arrows&left=0&who=1", "unfold-rows?on=1")
    tap(page, "Open Goblins")
    yield "an open mob, the fallen and morale"
    yield from _dialogs(page, "conditions", "several?among=7 8", "group-test?among=7 8")
    yield from _dialogs(page, "who-rolls", "volley?who=7", "revise?entry=1")
    yield from _screens(page, "creature?topic=1")


def zones(page):
    do(page, "sample", "show?dialog=zones")
    line = f"a, {UNBROKEN} (narrow 2, rough, darc), c, d, e, {ARABIC}, g, ridge (in cover)"
    page.get_by_role("textbox", name="Zones").fill(line)
    yield "a line of zones"
    tap(page, "Use 8 zones")
    yield "eight zones"
    yield from _dialogs(page, "zone", "place?among=1", "move-and-draw")


def monsters(page):
    _visit(page, "#" + to_link(lair()))
    do(page, "receive", "run?is=SetWound&who=5&wound=0&place=left wing&severity=crippled")
    _settle(page)
    do(page, "run?is=Attack&target=5")
    tap(page, "More", "It lands, undefended")
    yield "a dragon's places"
    do(page, "cancel", "run?is=GiveTurn&who=5")
    yield from _dialogs(page, "attacks?who=5", "power?who=5&power=0&among=1 2 3")
    yield from _screens(page, "creature?topic=5")
    page.locator(".portrait [data-do*=vitals]:not(.inactive *)").click()
    assert whereabouts(page)[1] == "wound"
    do(page, "show?dialog=edit&who=5")
    page.get_by_role("button", name="Body, traits and powers").click()
    yield "edit, with the traits unfolded"
    do(page, "close")


def rip_aftermath(page):
    do(
        page,
        "sample",
        "run?is=SetWound&who=3&wound=0&place=torso&severity=crippled&bleeding=2",
        "run?is=SetWound&who=3&wound=0&place=left leg&severity=damaged",
        "run?is=SetState&who=4&state=dead",
    )
    _settle(page)
    do(page, "show?dialog=afflict&who=3")
    yield "afflict"
    tap(page, "Afflict")
    _settle(page)
    yield from _screens(page, "creature?topic=4", "creature?topic=3")
    edit = page.get_by_role("button", name="Change: Poison").get_attribute("data-do")
    yield from _dialogs(page, edit.removeprefix("show?dialog=").replace("&", "?", 1))
    yield from _dialogs(page, "wound?who=3&place=torso", "blood?who=3", "lasting?who=3&at=-1")
    yield from _dialogs(page, "state?who=3", "raise?who=4", "test?who=3")
    do(page, "show?dialog=edit&who=3")
    page.get_by_role("dialog").get_by_role("button", name="Staff", exact=True).click()
    yield "edit, with a weapon unfolded"
    tap(page, "Emblem and colour")
    yield "edit, with the emblems unfolded"
    do(page, "run?is=EndFight")
    yield from _screens(page, "time", "party")
    yield from _dialogs(page, "aid", "tend", "rest", "skip", "set-time")
    yield from _screens(page, "packs")
    yield from _dialogs(page, "thing?name=herbs", "edit-thing?name=herbs", "stow?who=1")
    yield from _dialogs(page, "add-things?text=rope, helaing draught")
    do(page, "run?is=SetCounter&name=antidote&left=1")
    yield from _dialogs(page, "use?name=antidote&who=1")
    yield from _dialogs(page, "rename", "model")
    do(page, "go?to=fight")
    yield "fight over"
    do(page, "sample", "run?is=SetBlood&who=1&lost=30")
    page.get_by_text("What is your ruling?").wait_for()
    yield "a ruling"
    do(page, "cancel")


def campaign(page):
    do(page, "go?to=start")
    yield from _dialogs(page, "new-campaign")
    do(page, "sample-campaign")
    yield "party"
    yield from _screens(page, "fight", "scenes", "journal", "sheets")
    yield from _dialogs(page, "ready?calling=Mage", "points", "advance?who=1", "send-hero?who=1")
    fight = sample_campaign("tour").scenes[2].id
    do(page, f"open-scene?scene={fight}")
    yield from _dialogs(page, "menu", "passage", "timing", "edit-trap", "edit-test")
    do(page, "show?dialog=edit-test")
    tap(page, "Save")
    yield "a scene"
    yield from _screens(page, "creature?topic=5")
    do(page, f"play-scene?scene={fight}")
    yield "a scene on the table"
    yield from _dialogs(page, "ready-roll?kind=test", "any-test")
    do(page, "start-fight")
    yield from _dialogs(page, "scene-notes")
    do(page, "run?is=SetWound&who=1&wound=0&place=left arm&severity=crippled&bleeding=2")
    _settle(page)
    do(page, "go?to=party")
    yield "party, with a fight on"
    yield from _dialogs(page, "roster", "new-scene", "rename-campaign")
    do(page, "end-fight")
    yield "the end of a scene"
    yield from _screens(page, "ending")
    tap(page, "Move on")
    yield from _screens(page, "table", "journal")
    yield from _dialogs(
        page, "recap", "journal-notes?entry=open", "journal-words?entry=open", "evening"
    )
    do(page, "go?to=write")
    page.get_by_role("textbox", name="Adventure").fill("## Ford\n- 2 orcs\n- Test: awarness")
    page.get_by_role("button", name="Use awareness").wait_for()
    yield "write"
    yield from _screens(page, "search")
    yield from _dialogs(page, "share", f"share?kind=fight&fight={fight}")
    sent = salt_road("sent")
    for herbs in (1, 2):
        _visit(
            page,
            "#" + to_link(sent.with_table(sent.table._replace(counters=(Thing("herbs", herbs),)))),
        )
        yield f"campaign link {herbs}"
        do(page, "receive")
    yield from _dialogs(page, "set-aside")
    _visit(page, "#" + split_link(to_link(sent))[0])
    yield "one of several codes"
    do(page, "go?to=backup")
    file = {"name": "fight.json", "mimeType": "application/json"}
    file["buffer"] = to_file(sent.fights[0]).encode()
    page.get_by_label("Open a file").set_input_files(file)
    page.wait_for_function("() => location.hash.startsWith('#/file')")
    yield "a file"
    _visit(page, "#" + to_link(sent.fights[0]))
    yield "a scene's link"
    tap(page, "I am the GM")
    yield "a scene's link, for the GM"
    _visit(page, "#" + to_link(Traveller(ready_heroes()[2])))
    yield "a hero's link"


def wiki_models(page):
    do(page, "sample?model=basic", "run?is=Attack&target=4")
    tap(page, "More", "It lands, undefended")
    yield "basic damage"
    do(page, "roll-all", "sample?model=standard")
    do(page, "run?is=SetInjury&who=1&ability=vitality&points=13")
    yield from _screens(page, "creature?topic=1")
    yield from _dialogs(page, "injury?who=1&ability=will")
    do(page, "sample?model=progressive", "run?is=Attack&target=4")
    tap(page, "More", "It lands, undefended")
    yield "progressive place"
    place(page, "Torso")
    yield "progressive damage"
    do(
        page,
        "cancel",
        "run?is=SetPart&who=2&place=torso&left=30",
        "run?is=SetShock&who=2&on=1",
    )
    yield from _screens(page, "creature?topic=2")
    yield from _dialogs(page, "part?who=2&place=torso", "aid")


def reference(page):
    do(page, "sample")
    yield from _screens(page, "house", "house?topic=Changed", "house?topic=Turns")
    yield from _dialogs(page, "table?name=effects", "table?name=weapons")
    yield from _dialogs(page, "table?name=condition_list")
    do(page, "show?dialog=table&name=blunt")
    page.get_by_label("To, row 1").fill("1")
    tap(page, "Save")
    yield "a refused table"
    yield from _screens(page, "rules", "rules?topic=piercing", "library?topic=weapons")
    yield from _screens(page, "library?topic=bestiary")
    do(page, "keep-creature?who=1")
    yield from _dialogs(page, "kept?kind=weapons", "replace?who=1", "stat-line?who=1")
    yield from _screens(page, "library", "backup", "dice?topic=opposed")
    tap(page, "Roll")
    yield "an opposed test"
    do(page, "go?to=dice&topic=typed")
    tap(page, "d%", "2d6")
    yield "typed dice"


def spells(page):
    do(page, "sample", "run?is=GiveTurn&who=4", "teach?who=4&name=Thunderclap")
    yield from _dialogs(page, "teach?who=4", "new-spell?who=4")
    do(page, "start-spell?who=4&name=Thunderclap", "aim-spell?among=5 6")
    yield "a spell being aimed"


def long_names(page):
    _visit(page, "#" + to_link(crowd()))
    yield "preview"
    do(page, "receive", "run?is=Attack&target=2")
    yield "attack"
    tap(page, "6", "1")
    place(page, "Left arm")
    tap(page, "Damaged")
    yield "result"
    tap(page, "Open Goblins")
    page.get_by_role("button", name="Open Goblin 30").focus()
    yield "far down the order"
    yield from _dialogs(page, "why", "order", "harm", "postpone", "conditions", "several")
    yield from _screens(page, "creature?topic=1", "party", "log")
    game = route(page).game
    do(page, "lock")
    yield "players"
    do(page, "unlock")
    _visit(page, Route("tv", game).fragment)
    yield "tv"
    _visit(page, Route().fragment)
    yield "encounters"
    yield from _dialogs(page, f"encounter?game={game}")


def troubles(page):
    _visit(page, "#" + to_link(sample())[:-20])
    yield "a cut link"
    do(page, "sample", "run?is=NextTurn")
    game = route(page).game
    _visit(page, Route().fragment)
    page.evaluate(
        "key => localStorage.setItem(key, localStorage.getItem(key).slice(0, 40))",
        f"rip-table:game:{game}:save",
    )
    _visit(page, Route("fight", game).fragment)
    yield "a damaged record"
    do(page, "recover")
    yield "a notice"


LEGS = (
    first_visit,
    rip_fight,
    conditions_and_mobs,
    zones,
    monsters,
    rip_aftermath,
    campaign,
    wiki_models,
    reference,
    spells,
    long_names,
    troubles,
)


def walk(page, legs=LEGS):
    """Each leg sets up what it needs, so any can be walked alone."""
    for leg in legs:
        for stop in leg(page):
            yield f"{leg.__name__}: {stop}"
