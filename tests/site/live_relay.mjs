// Both ends of live play, through a real Mosquitto behind a proxy that misbehaves.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { runInThisContext } from "node:vm";
import { Guest } from "./guest.js";
import { Host } from "./host.js";
import { PhoneKeys, randomId } from "./protocol.js";
import { RelayProxy } from "./relay_proxy.mjs";
import { announceRevoked } from "./revoking.js";

const { RELAY_PORT, SPARE_PORT, MQTT_SCRIPT, FORMAT_2_LINK } = process.env;

// The same MQTT.js as the site has, which must take this for a browser's worker.
globalThis.self = new (class WorkerGlobalScope {})();
globalThis.navigator ??= {};
runInThisContext(readFileSync(MQTT_SCRIPT, "utf8"));

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 3000, `never ${condition}`);
    await sleep(20);
  }
}

// Random, so that it deflates to about `size` bytes.
const html = (size) => randomId(size);
const toPhones = ({ type, topic, up }) => type === "publish" && up && /\/[34]/.test(topic);
const toGm = ({ type, topic, up }) => type === "publish" && up && topic.endsWith("/0");

function gm(relay, seed = randomId(32)) {
  const seen = { seed, states: [], taps: [] };
  seen.host = new Host(seed, relay.address, ({ tap, ...news }) => {
    Object.assign(seen, news);
    if (news.state) seen.states.push(news.state);
    if (tap) seen.taps.push(tap);
  });
  seen.show = (html, pictures = []) => seen.host.show({ "": { html, pictures } }, {});
  return seen;
}

function phone(keys) {
  const seen = { views: [], states: [] };
  seen.guest = new Guest(keys, {
    show: (view) => seen.views.push(view),
    refuse() {},
    report(state) {
      if (state !== seen.state) seen.states.push(state);
      seen.state = state;
    },
  });
  seen.shows = (view) => seen.state === "live" && seen.views.at(-1) === view;
  return seen;
}
const join = ({ link }) => phone(PhoneKeys.from(link, randomId(32)));

async function table({ phones = 1, ...faults } = {}) {
  const relay = Object.assign(await RelayProxy.before(Number(RELAY_PORT)), faults);
  const master = gm(relay);
  master.show("first");
  const players = Array.from({ length: phones }, () => join(master));
  await until(() => master.phones?.length === phones && players.every((p) => p.shows("first")));
  return { relay, master, players, player: players[0] };
}

// Alone, since the fault is the whole process's.
test("a compression that fails is tried again, and meanwhile nobody says Live", async (t) => {
  const { master, player } = await table();
  const failing = t.mock.method(globalThis, "CompressionStream", function fail() {
    throw new DOMException("", "NotReadableError");
  });
  master.show("second");
  await until(() => player.state === "behind" && !master.phones.length);
  failing.mock.restore();
  await until(() => player.shows("second") && master.phones.length);
  master.show("third");
  await until(() => player.shows("third"));
});

describe("through a relay that misbehaves", { concurrency: true }, () => {
  test("six phones get every update through a limit of 8 messages a second", async () => {
    const { relay, master, players } = await table({ phones: 6, limit: 8 });
    const views = Array.from({ length: 12 }, () => html(1800));
    for (const view of views) {
      master.show(view);
      await Promise.all([sleep(800), until(() => players.every((p) => p.shows(view)))]);
    }
    for (const player of players) assert.deepEqual(player.views, ["first", ...views]);
    assert.deepEqual(relay.dropped, []);
  });

  test("a flurry of taps at a crowded table stays under the limit and ends on the last", async () => {
    const { relay, master, players } = await table({ phones: 12, limit: 8 });
    for (let tap = 0; tap < 40; tap++) await sleep(50, master.show(html(1800)));
    master.show("last");
    await until(() => players.every((player) => player.shows("last")));
    assert.deepEqual(relay.dropped, []);
  });

  test("a view is one message, and a picture is sent until the phone has it", async () => {
    const { relay, master, player } = await table();
    const [view, hero, die] = [html(3000), html(4000), html(100)];
    master.show(view, [hero]);
    await until(() => player.views.length === 2);
    assert.ok(player.views[1].startsWith(view) && player.views[1].includes(hero));
    const large = relay.passed.filter((packet) => toPhones(packet) && packet.size > 1000);
    assert.equal(large.length, 1);

    const pings = relay.passed.filter(toGm).length;
    await until(() => relay.passed.filter(toGm).length > pings + 1);
    master.show("next", [hero, die]);
    await until(() => player.views.length === 3);
    assert.deepEqual([hero, die].map((p) => player.views[2].includes(p)), [false, true]);
  });

  test("a first view comes ahead of its pictures, which follow even if they are lost", async () => {
    const relay = await RelayProxy.before(Number(RELAY_PORT));
    const master = gm(relay);
    await until(() => master.state === "live");
    const [view, hero] = [html(1000), html(5000)];
    master.show(view, [hero]);
    relay.drops = (packet) => toPhones(packet) && packet.size > 4000 && !relay.dropped.length;
    const player = join(master);
    await until(() => player.shows(`${view}<svg class="sprite">${hero}</svg>`));
    assert.deepEqual([player.views.length, player.views[0], relay.dropped.length], [2, view, 1]);
  });

  test("where large messages are dropped, views come in smaller pieces", async () => {
    const drops = ({ size }) => size > 2000;
    const { master, players } = await table({ phones: 3, drops });
    for (const view of [html(6000), html(1000)]) {
      master.show(view);
      await until(() => players.every((player) => player.shows(view)));
    }
  });

  test("a phone whose view cannot get through says so, and so does the GM", async () => {
    const { relay, master, player } = await table();
    // Replies pass, and so does the small last piece of a view.
    let sent = 0;
    relay.drops = (packet) => toPhones(packet) && (packet.size > 800 || ++sent % 8 === 0);
    const view = html(5000);
    master.show(view);
    await until(() => player.state === "behind" && !master.phones.length);
    assert.deepEqual(player.views, ["first"]);
    relay.drops = () => false;
    await until(() => player.shows(view) && master.phones.length);
  });

  test("views and taps get through delay and the loss of every fourth message", async () => {
    const { relay, master, player } = await table({ delay: 150 });
    let count = 0;
    relay.drops = ({ type, up }) => type === "publish" && up && ++count % 4 === 0;
    for (const token of "abcd") {
      const view = `<button data-do="${token}">${html(1500)}`;
      master.show(view);
      await until(() => player.shows(view));
      player.guest.tap(token);
      await until(() => master.taps.includes(token));
    }
    assert.equal(master.taps.join(""), "abcd");
  });

  test("the GM is Live through a slow relay before any phone has joined", async () => {
    const relay = await RelayProxy.before(Number(RELAY_PORT));
    // Only the echo is slow, and it comes after the GM has announced itself again.
    relay.drops = ({ type }) => {
      relay.delay = type === "publish" ? 1500 : 0;
      return false;
    };
    const master = gm(relay);
    await until(() => master.state === "live");
  });

  test("without a SUBACK neither end says Live, and both try again", async () => {
    const { relay, master, player } = await table();
    relay.drops = ({ type }) => type === "suback";
    master.host.wake();
    player.guest.wake();
    await until(() => master.state === "unreachable" && player.state === "unreachable");
    assert.deepEqual([master.states.at(-2), master.phones], ["connecting", []]);
    relay.drops = () => false;
    master.show("second");
    await until(() => player.shows("second") && master.state === "live");
  });

  test("a relay that takes the GM's messages and passes none on is not Live", async () => {
    const { relay, master, player } = await table();
    relay.drops = (packet) => packet.type === "publish" && packet.up && !toGm(packet);
    // The will of the GM, who connects afresh, may come before the phone's patience ends.
    await until(() => ["silent", "gone"].includes(player.state) && master.state === "unreachable");
    assert.deepEqual(master.phones, []);
  });

  test("a view that is withdrawn is not Live", async () => {
    const { master, player } = await table();
    master.host.show({ "": null }, {});
    await until(() => player.state === "behind" && !master.phones.length);
  });

  test("a phone is called back as soon as the GM returns", async () => {
    const { relay, master, player } = await table();
    master.host.stop();
    await until(() => player.state === "gone");
    gm(relay, master.seed).show("back");
    await until(() => player.shows("back"));
  });

  test("a revoke made while the relay is down reaches the phones, and later ones", async () => {
    const { relay, master, player } = await table();
    relay.down = true;
    relay.hangUp();
    await until(() => master.state === "unreachable");
    master.host.stop();
    let told = false;
    announceRevoked({ seed: master.seed, relay: relay.address }, () => (told = true));
    await sleep(500);
    assert.equal(told, false);
    // The first try is lost too.
    relay.drops = ({ topic }) => !relay.dropped.length && /\/2$/.test(topic);
    relay.down = false;
    await until(() => told && player.state === "ended");
    const late = join(master);
    await until(() => late.state === "ended");
  });

  test("play goes on while either of two relays works, and nothing counts twice", async () => {
    const [one, two] = await Promise.all([RELAY_PORT, SPARE_PORT].map((port) => RelayProxy.before(Number(port))));
    one.down = true;
    const master = gm({ address: `${one.address} ${two.address}` });
    const player = join(master);
    const play = async (token) => {
      const view = `<button data-do="${token}">${html(1500)}`;
      master.show(view);
      await until(() => player.shows(view));
      player.guest.tap(token);
      await until(() => master.taps.includes(token));
    };
    await play("a");
    one.down = false;
    await until(() => one.passed.some(toGm) && one.passed.some(toPhones));
    await play("b");
    Object.assign(two, { limit: 1, delay: 700 });
    await play("c");
    two.down = true;
    two.hangUp();
    await play("d");
    assert.deepEqual([master.taps.join(""), player.views.length], ["abcd", 4]);
    assert.deepEqual(player.states.slice(player.states.indexOf("live")), ["live"]);
    assert.equal(master.state, "live");

    master.host.stop();
    let told = false;
    announceRevoked({ seed: master.seed, relay: `${one.address} ${two.address}` }, () => (told = true));
    await until(() => player.state === "ended");
    assert.equal(told, false);
    Object.assign(two, { down: false, delay: 0 });
    await until(() => told);
  });

  test("a link that 2.0 gave out reaches the GM as the same phone", async () => {
    const old = JSON.parse(readFileSync(FORMAT_2_LINK, "utf8"));
    const relay = await RelayProxy.before(Number(RELAY_PORT));
    const master = gm(relay, old.seed);
    master.host.show({ 1: { html: old.hero } }, { [old.phone]: "1" });
    // Only the relay's port is another.
    const keys = Object.assign(PhoneKeys.from(old.fragment, old.device), { relays: [relay.address] });
    const player = phone(keys);
    await until(() => player.shows(old.hero) && master.phones?.[0] === old.phone);
  });
});

// Nothing here closes its sockets.
after(() => setTimeout(() => process.exit(), 100));
