"""Live play through a real Mosquitto on loopback."""

import json
import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rip_core.fight import sample
from tests.browser.driving import Host
from tests.browser.engines import firefox, webkit
from tests.browser.gm import GM
from tests.browser.live_table import Player, Relay, go_live, players_link, stranger_on, until
from tests.browser.tour import do

IDS = {creature.name: creature.id for creature in sample().creatures}
HOSTILE = """<p>Hello</p><script>window.ran = 1</script><img src="/x" onerror="window.ran = 1">
<svg onload="window.ran = 1"><use href="http://127.0.0.1:1/x#a"/><image href="/x"/></svg>
<a href="./">Log in</a><form action="./"><input type="password" name="pw"
aria-label="Password" autocomplete="current-password"><input type="file"></form>
<iframe src="./"></iframe><style>@import "/x";</style>
<link rel="stylesheet" href="/x"><base href="/x/">
<meta http-equiv="refresh" content="0;url=./"><p style="background: url(/x)">there</p>
<button onclick="window.ran = 1" formaction="./">Tap</button>"""
BARE_TABLE = """([relay, html]) => new Promise((done) => {
    const worker = (window.table = new Worker("live/host-worker.js"));
    window.taps = [];
    worker.onmessage = ({ data: { news } }) =>
        news?.link ? done(news.link) : news?.tap && taps.push([news.tap, news.text]);
    worker.postMessage({ order: "start", seed: "5".repeat(64), relay });
    worker.postMessage({ order: "show", views: { "": { html } }, seats: {} });
})"""
SHOW = """(html) => table.postMessage({ order: "show", views: { "": { html } }, seats: {} })"""
TABBED = """<div id="table" data-pane="table"><p class="if-live" {cues}>{news}</p></div>
<div id="me" data-pane="me"><details id="spells"><summary>Spells</summary>Sleep</details>
<input><button data-do="{token}" data-enter>Join as <bdi data-echo>Mage</bdi></button></div>
<nav class="tabs"><button data-tab="table">Table</button><button data-tab="me">Me</button></nav>"""
COUNT_BUZZES = "() => { window.buzzes = 0; navigator.vibrate = () => ++buzzes; }"
COPIES = "caches.open('rip-live copies').then((cache) => cache.keys()).then((all) => all.length)"
AGE_AND_SPOIL_COPY = """async (spoiler) => {
    const cache = await caches.open("rip-live copies");
    const [address] = await cache.keys();
    const { html, at } = await (await cache.match(address)).json();
    const copy = { html: html + spoiler, at: at - 3 * 86_400_000 };
    await cache.put(address, new Response(JSON.stringify(copy)));
}"""
NAME_PUBLIC_RELAYS = """addEventListener("DOMContentLoaded", () => document.head.append(
    Object.assign(document.createElement("meta"), { name: "public-relays", content: "%s" })))"""
FREEZE = "setTimeout(() => { for (;;); })"
PICTURES_MISSING = """[...document.querySelectorAll("use")]
    .map((use) => use.getAttribute("href")).filter((id) => !document.querySelector(id))"""
TAP_EACH_QUESTION_AT_ONCE = """() => {
    const tapSix = () => document.querySelector("#question button[aria-label^='6']").click();
    const changes = new MutationObserver(() => (changes.disconnect(), tapSix()));
    changes.observe(document.getElementById("question"), { subtree: true, attributes: true });
    tapSix();
}"""
AXE_UNFOLDED = """async () => {
    for (const folded of document.querySelectorAll("details")) folded.open = true;
    return (await axe.run({ resultTypes: ["violations"], preload: false })).violations;
}"""
NO_HTTPS = """delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID;
    delete Navigator.prototype.wakeLock; delete Navigator.prototype.locks;"""


@pytest.fixture
def gm(open_page):
    return GM(open_page(live=True)).sample()


@pytest.fixture
def join(open_page, new_context):
    def join_(link, **options):
        context = new_context(live=True, **options)
        context.add_init_script(NO_HTTPS)
        return Player(open_page(link, context=context, ready=False))

    return join_


def attack(gm, attacker, player, hero):
    do(gm.page, f"run?is=GiveTurn&who={IDS[attacker]}", f"run?is=Attack&target={IDS[hero]}")
    gm.tap(5)
    expect(player.question).to_contain_text(f"{attacker} attacks you with a 5")


def test_three_players_fight_through_reloads_and_a_relay_that_dies(relay, gm, join, axe_path):
    with stranger_on(relay) as stranger:
        link = go_live(gm, relay.address)
        brann, isa, odo = (join(link).pick(hero) for hero in ("Brann", "Isa", "Odo"))
        expect(gm.dialog.get_by_text("Connected")).to_have_count(3)
        gm.tap("Close", "Next turn")
        expect(odo.order.locator("[aria-current]")).to_contain_text("Isa")

        attack(gm, "Goblin 1", brann, "Brann")
        expect(isa.question).to_have_count(0)
        brann.page.evaluate(axe_path.read_text())
        assert brann.page.evaluate(AXE_UNFOLDED) == []
        brann.reload().tap("Dodge…", 6)
        gm.told("Brann dodges Goblin 1")

        attack(gm, "Goblin 2", odo, "Odo")
        token = odo.button("Take the blow").get_attribute("data-do")
        gm.reload()
        expect(odo.button("Take the blow")).not_to_have_attribute("data-do", token)
        odo.is_live().tap("Take the blow")
        gm.tap("Torso…", 3)
        odo.has_on_sheet("torso")
        odo.page.evaluate(axe_path.read_text())
        for tab in ("Me", "Pack", "Rules"):
            assert odo.tap(tab).page.evaluate(AXE_UNFOLDED) == [], tab
        odo.tap("Table")

        attack(gm, "Goblin 3", isa, "Isa")
        relay.kill()
        isa.warns("out of date").tap("Dodge…", 6)
        gm.shows("Not live")
        relay.start()
        gm.told("Isa dodges Goblin 3")
        brann.is_live().shows("Isa dodges Goblin 3")

        # The GM answers first, and takes it back.
        attack(gm, "Goblin 4", brann, "Brann")
        gm.tap(6).told("Brann parries")
        brann.shows("Brann parries")
        gm.tap("Undo")
        expect(brann.page.locator("#app")).not_to_contain_text("Brann parries")

        overheard = b"\n".join(topic.encode() + payload for topic, payload in stranger.heard)
    assert len(overheard) > 50_000
    for word in ("Brann", "Goblin", "Ambush", "dodge", "class=", "visit", link[-60:-30]):
        assert word.encode() not in overheard

    gm.page.close(run_before_unload=True)
    brann.warns("The GM has gone")


def test_junk_changes_nothing_and_revoking_shuts_a_phone_out(relay, gm, join, open_page):
    with stranger_on(relay) as stranger:
        link = go_live(gm, relay.address)
        brann = join(link).pick("Brann")
        tv = join(link, viewport={"width": 960, "height": 540}).is_live().tap("Just watch…")
        gm.tap("Close")
        attack(gm, "Goblin shaman", brann, "Brann")
        expect(tv.order.locator("[aria-current]")).to_contain_text("Goblin shaman")
        expect(tv.order.locator("[aria-current]")).to_be_in_viewport()
        brann.tap(6)
        gm.told("Brann parries").tap("Undo")
        attack(gm, "Goblin shaman", brann, "Brann")
        recording, before = list(stranger.heard), (gm.screen(), brann.screen())

        topics = {topic for topic, _ in recording}
        topics |= {f"{recording[0][0].partition('/')[0]}/{end}" for end in "012"}
        forged = [(topic, sent[:-1] + bytes([sent[-1] ^ 1])) for topic, sent in recording]
        # Some are too large by only a byte or two, which relays and clients count differently.
        sizes = (0, 1, 200_000, *range(2_260, 2_270), 3_900, 100)
        junk = [(topic, os.urandom(size)) for topic in topics for size in sizes]
        stranger.publish([*recording, *forged, *junk])

    # A tap that follows the junk shows that all of it has been heard.
    brann.tap("Dodge…")
    expect(brann.button("Dodge…")).to_have_attribute("aria-pressed", "true")
    brann.tap("Parry…")
    expect(brann.button("Parry…")).to_have_attribute("aria-pressed", "true")
    assert (gm.screen(), brann.screen()) == before

    # A second tab takes over, under the junk that the relay has kept.
    other = GM(open_page(gm.page.url, context=gm.page.context))
    other.tap("Cancel", "Share", "Invite players").shows("Live through", "Connected", "1 watching")
    other.tap("Revoke link")
    brann.warns("revoked").reload().warns("revoked")
    until(lambda: other.dialog.get_by_role("img", name="QR code").count(), other.page)
    join(players_link(other)).pick("Brann")


def test_play_goes_on_while_any_of_the_public_relays_works(
    relay, open_page, new_context, join, head_start, problems
):
    with Relay() as spare:
        context = new_context(live=True)
        context.add_init_script(head_start)
        context.add_init_script(NAME_PUBLIC_RELAYS % f"{relay.address} {spare.address}")
        gm = GM(open_page(context=context)).sample().tap("Share", "Invite players")
        # The real ones must never be contacted.
        gm.shows("run by others: 127.0.0.1, 127.0.0.1.").tap("Use the public relays")
        link = players_link(gm.shows("Live through the relays"))
        relay.kill()
        brann = join(link).pick("Brann")
        gm.tap("Close")
        attack(gm, "Goblin 1", brann, "Brann")
        relay.start()
    brann.tap("Dodge…", 6)
    gm.told("Brann dodges Goblin 1")
    problems[:] = [problem for problem in problems if spare.address not in problem]


def test_frozen_workers_are_replaced_and_one_tap_answers_one_attack(relay, gm, join):
    gm.tap("Add creature").fill(Creatures="Brown bear").tap("Add 1 creature")
    brann = join(go_live(gm, relay.address)).pick("Brann")
    gm.tap("Close")
    for page in (gm.page, brann.page):
        page.workers[-1].evaluate(FREEZE)
    sure_hits = json.dumps({"targets": [IDS["Brann"]], "dice": 10})
    do(gm.page, f"start-attacks?who={len(IDS) + 1}&picks={sure_hits}")
    brann.shows("Attack 1 of 2").is_live()
    until(lambda: brann.page.evaluate(PICTURES_MISSING) == [], brann.page)  # they follow the view

    brann.page.evaluate(TAP_EACH_QUESTION_AT_ONCE)
    brann.shows("Brann parries Brown bear", "Attack 2 of 2").tap("Dodge…", 6)
    gm.page.wait_for_selector("#roll", state="detached")
    brann.shows("Brann dodges Brown bear")
    assert brann.page.evaluate(PICTURES_MISSING) == []


def test_the_players_page_is_small_and_a_strangers_link_is_harmless(
    site, relay, open_page, join, problems
):
    host = Host(site)
    with host.in_background():
        page = open_page(f"{host.url}licences.html", ready=False, live=True)
        page.wait_for_load_state()
        html = f'{HOSTILE}<h1 class="title">Zoë</h1><b>Zoë</b> Zoë'
        fragment = page.evaluate(BARE_TABLE, [relay.address, html])
        host.sent.clear()
        victim = join(f"{host.url}live.html#{fragment}").shows("Hello", "there").tap("Tap")
        victim.page.evaluate("document.fonts.ready")
        assert victim.page.evaluate("performance.getEntriesByName('rip:ready').length") == 1
        assert sum(path.endswith(".woff2") for path, _ in host.sent) == 6
        assert sum(size for _, size in host.sent) <= 200_000
        own = urlsplit(host.url).path
        assert all(path.startswith((f"{own}live", f"{own}icons")) for path, _ in host.sent)
        assert victim.page.evaluate("[window.ran, Object.keys(localStorage)]") == [
            None,
            ["rip-live:device"],
        ]
        kept = victim.page.locator("#app *").evaluate_all(
            "all => all.flatMap((one) => "
            "[one.localName, ...(one.id === 'typed' ? [] : one.getAttributeNames())])"
        )
        assert set(kept) == {"p", "svg", "use", "button", "h1", "class", "b", "input"}
        box = victim.page.get_by_role("textbox", name="Your hero's name")
        assert box.evaluate("e => [e.type, e.name, e.autocomplete, e.form]") == [
            "text",
            "",
            "off",
            None,
        ]
        assert kept.count("input") == 1
        # Chromium objects to handlers and styles even in the inert copy that is being sanitised.
        problems[:] = [problem for problem in problems if "Content Security Policy" not in problem]

        victim.page.goto(f"{host.url}live.html#{fragment[:-20]}")
        victim.warns("cut short").page.close()


def test_a_phone_keeps_its_tab_its_text_and_a_copy_for_the_week(
    site, site_url, relay, open_page, problems
):
    table = open_page(f"{site_url}licences.html", ready=False, live=True)
    table.wait_for_load_state()
    first = TABBED.format(cues="", news="Round 1", token="one")
    fragment = table.evaluate(BARE_TABLE, [relay.address, first])
    host = Host(site)
    with host.in_background():
        link = f"{host.url}live.html#{fragment}"
        page = open_page(link, ready=False, live=True, background=True)
        phone = Player(page).shows("Round 1").tap("Me").shows("Join as Mage")
        page.evaluate(COUNT_BUZZES)
        page.get_by_text("Spells").click()
        page.get_by_role("textbox").press_sequentially("<Mi")
        table.evaluate(SHOW, "<p>News</p>" + TABBED.format(cues="", news="Round 2", token="two"))
        phone.shows("News", "Sleep")
        page.keyboard.type("ra\n")
        phone.shows("Join as <Mira")
        until(lambda: table.evaluate("taps") == [["two", "<Mira"]], page)

        for news in ("Your turn", "Still your turn"):
            cues = 'data-buzz="a" data-front="a"'
            table.evaluate(SHOW, TABBED.format(cues=cues, news=news, token="two"))
            phone.shows(news)
        assert page.evaluate("buzzes") == 1
        page.evaluate("document.querySelector('[data-do]').dataset.do = 'one'")
        phone.tap("Me", "Join as <Mira").warns("too late")
        page.evaluate("navigator.serviceWorker.ready")
        until(lambda: page.evaluate(COPIES), page)
        assert all("/live" in path or "/icons/" in path for path, _ in host.sent)

    table.evaluate("table.postMessage({ order: 'stop' })")
    phone.says("The GM has gone").reload().tap("Me").shows("Spells")
    page.evaluate(AGE_AND_SPOIL_COPY, HOSTILE)
    phone.reload().says("It is 3 days old.").shows("Hello")
    expect(page.get_by_text("your turn")).to_be_hidden()
    assert page.evaluate("[window.ran, document.querySelector('#app a, #app form')]") == [None] * 2
    phone.tap("Me", "Join as…").says("only your last copy")

    revoked = [{"seed": "5" * 64, "relay": relay.address}]
    table.evaluate("links => table.postMessage({ order: 'revoke', links })", revoked)
    phone.says("revoked")
    until(lambda: not page.evaluate(COPIES), page)
    problems[:] = [p for p in problems if not ("Content Security Policy" in p or "icon.svg" in p)]


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_both_ends_work_under_their_policies_in_other_engines(relay, site_url, engine):
    with engine() as tab:
        tab.goto(f"{site_url}licences.html")  # which has the app's policy, and starts at once
        fragment = tab.evaluate(f"({BARE_TABLE})({json.dumps([relay.address, HOSTILE])})")
        tab.evaluate(
            f"""void document.body.append(Object.assign(document.createElement("iframe"),
                {{ src: "live.html#{fragment}" }}))"""
        )
        tab.wait_for("frames[0].document.body?.dataset.state === 'live'")
        assert tab.evaluate("frames[0].document.querySelector('#app p').textContent") == "Hello"
        assert tab.evaluate("frames[0].ran") is None
