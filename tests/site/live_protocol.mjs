// Both ends of the protocol, through a relay that does as each test tells it.
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { afterEach, beforeEach, mock, test } from "node:test";
import { deflateSync } from "node:zlib";
import { changesFrom, withChanges } from "./changes.js";
import { Guest } from "./guest.js";
import { Host } from "./host.js";
import { deflate, GmKeys, inflate, PhoneKeys, randomId, SILENCE_MS } from "./protocol.js";

const [RELAY, SPARE] = ["ws://127.0.0.1:1", "ws://127.0.0.1:2"];
const button = (token) => `<button data-do="${token}">`;
const realTimeout = setTimeout;
const settle = (time = 30) => new Promise((done) => realTimeout(done, time));
// Lets this much pass on the mocked clock.
async function pass(time) {
  for (let passed = 0; passed < time; passed += 250) {
    mock.timers.tick(250);
    await settle(0);
  }
}
performance.now = () => Date.now();
async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 500, `never ${condition}`);
    await settle();
    mock.timers.tick(50);
  }
}

let clients, recorded, passes;
function deliver({ topic, payload, relay = RELAY }) {
  for (const client of clients) if (client.relay === relay) client.emit("message", topic, payload);
}
globalThis.mqtt = {
  connect(options) {
    const relay = `ws://${options.hostname}:${options.port}`;
    const client = Object.assign(new EventEmitter(), {
      relay,
      options,
      stream: true,
      subscribe: (_, done) => done(),
      end: () => clients.delete(client),
      publish(topic, payload) {
        recorded.push({ topic, payload, relay });
        if (passes(topic, relay)) queueMicrotask(() => deliver({ topic, payload, relay }));
      },
    });
    clients.add(client);
    queueMicrotask(() => client.emit("connect"));
    return client;
  },
};

beforeEach(() => {
  [clients, recorded, passes] = [new Set(), [], () => true];
  mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"], now: 1e12 });
});
afterEach(() => mock.timers.reset());

function gm(seed = randomId(32), relay = RELAY) {
  const news = [];
  const host = new Host(seed, relay, (item) => news.push(item));
  const taps = () => news.filter((item) => item.tap).map((item) => item.tap);
  const phones = () => {
    mock.timers.tick(250);
    return news.findLast((item) => item.phones).phones;
  };
  return Object.assign(host, { seed, news, taps, phones, link: news[0].link });
}

function phone(link, device = randomId(32)) {
  const seen = { views: [], refusals: [], device, keys: PhoneKeys.from(link, device) };
  seen.guest = new Guest(seen.keys, {
    show: (html) => seen.views.push(html),
    refuse: (refusal) => seen.refusals.push(refusal),
    report: (state) => Object.assign(seen, { state }),
  });
  return seen;
}

async function table(html = button("one"), relay = RELAY) {
  const host = gm(randomId(32), relay);
  host.show({ "": { html } }, {});
  const player = phone(host.link);
  await until(() => player.state === "live");
  await settle();
  return { host, player };
}
const toPhones = () => recorded.filter(({ topic }) => topic.includes("/3/"));

test("a link that is cut or altered is refused", () => {
  const { fragment } = new GmKeys(randomId(32), RELAY);
  assert.equal(PhoneKeys.from(`${fragment}).`, randomId(32)).relays[0], RELAY);
  const altered = (fragment[0] === "0" ? "1" : "0") + fragment.slice(1);
  const elsewhere = new GmKeys(randomId(32), "https://example.org").fragment;
  const many = new GmKeys(randomId(32), Array(5).fill(RELAY).join(" ")).fragment;
  for (const bad of ["", fragment.slice(0, -1), altered, elsewhere, many])
    assert.equal(PhoneKeys.from(bad, randomId(32)), null);
});

test("a recording rolls back no phone, not even one that reloads or joins late", async () => {
  const { host, player } = await table("old");
  const old = [...recorded];
  host.show({ "": { html: "new" } }, {});
  await until(() => player.views.length === 2);
  passes = () => false;
  const others = [phone(host.link, player.device), phone(host.link)];
  await settle();
  const topics = [player, ...others].flatMap(({ guest }) => guest.relays.topics);
  for (const { payload } of old) for (const topic of topics) deliver({ topic, payload });
  await settle();
  assert.deepEqual([player.views, ...others.map(({ views }) => views)], [["old", "new"], [], []]);
  assert.equal(player.state, "live");
});

test("a player can neither read nor forge what another is sent", async () => {
  const { host, player } = await table();
  const rival = PhoneKeys.from(host.link, randomId(32));
  const { topic, payload } = toPhones().at(-1);
  assert.ok(player.keys.read(topic, payload));
  assert.equal(rival.read(topic, payload), null);

  // Even with the link, and the victim's own key, only the signature is lacking.
  const forger = Object.assign(new GmKeys(randomId(32), RELAY), { key: rival.key });
  const { pair } = host.keys.read(player.keys.write({}));
  const forged = [{ count: 9e15, view: "x", piece: 0, pieces: 1 }, pair, await deflate("forged")];
  deliver({ topic, payload: forger.write(topic, ...forged) });
  deliver({ topic: rival.ended, payload: forger.write(rival.ended, {}) });
  await settle();
  assert.deepEqual([player.views.length, player.state], [1, "live"]);
  deliver({ topic, payload: host.keys.write(topic, ...forged) });
  await until(() => player.views.at(-1) === "forged");
});

test("a tap arrives once, through loss, replay and a reload of the GM's page", async () => {
  const { host, player } = await table();
  passes = () => false;
  player.guest.tap("one");
  player.guest.tap("not on offer");
  passes = () => true;
  mock.timers.tick(4500);
  await until(() => host.taps().length);
  const recording = [...recorded];
  recording.forEach(deliver);
  await settle();
  assert.deepEqual(host.taps(), ["one"]);

  host.stop();
  await until(() => player.state === "gone");
  player.guest.relays.stop();
  const reloaded = gm(host.seed);
  reloaded.show({ "": { html: button("one") } }, {});
  await settle();
  recording.forEach(deliver);
  await settle();
  assert.deepEqual([reloaded.taps(), reloaded.phones()], [[], []]);
});

test("a player cannot speak in another's visit, or flood the GM's page", async () => {
  const { host, player } = await table();
  const { visit, ticket } = host.keys.read(recorded.findLast((m) => m.topic.endsWith("/0")).payload);
  const say = (keys, header) => deliver({ topic: keys.toGm, payload: keys.write(header) });
  const tap = (nth, count = Date.now() + nth) => ({ visit, ticket, count, taps: [{ action: "one", count }] });
  const rival = PhoneKeys.from(host.link, randomId(32));
  for (const header of [tap(99), { visit, left: true }, null, { visit: "#" }]) say(rival, header);
  for (const taps of [7, [null], [{ count: 5, action: {} }]]) say(player.keys, { ...tap(50), taps });
  assert.deepEqual([host.taps(), host.phones().length], [[], 1]);
  for (let count = 100; count < 150; count++) say(player.keys, tap(count));
  assert.equal(host.taps().length, 6);
});

test("phones that flood leave a seated player room to join and tap", async () => {
  const { host, player } = await table();
  const [seated] = host.phones();
  host.show({ 1: { html: button("mine") } }, { [seated]: "1" });
  await until(() => player.views.length === 2);
  const rival = PhoneKeys.from(host.link, randomId(32));
  for (let second = 0; second < 3; second++) {
    for (let nth = 0; nth < 15; nth++)
      deliver({ topic: rival.toGm, payload: rival.write({ visit: randomId(), count: 1 }) });
    await pass(1000);
  }
  const bundled = recorded.filter(({ topic }) => topic === rival.toSeveral);
  assert.ok(bundled.length && bundled.every(({ payload }) => payload.length < 5 * 671));

  const crowd = [phone(host.link), phone(host.link), phone(host.link)];
  await until(() => crowd.every(({ state }) => state === "live"));
  for (let nth = 0; nth < 6; nth++) for (const { guest } of crowd) guest.tap("one");
  player.guest.tap("mine");
  await settle();
  assert.deepEqual(host.taps(), [...Array(12).fill("one"), "mine"]);
});

test("a tap carries bounded text, and one that does nothing is told so once", async () => {
  const { host, player } = await table();
  player.guest.tap("one", `Zoë\0${"€".repeat(500)}`);
  player.guest.tap("gone");
  await until(() => player.refusals.length);
  assert.equal(host.news.find(({ tap }) => tap).text, `Zoë${"€".repeat(76)}`);
  host.refuse({ [host.phones()[0]]: "That name is taken." });
  await pass(5000);
  passes = () => false;
  player.guest.tap("one");
  await pass(31_000);
  assert.deepEqual(player.refusals, [
    { reason: "late", words: "" },
    { reason: "late", words: "That name is taken." },
    { reason: "unheard" },
  ]);
});

test("a tap whose arrival the phone never heard of is not taken again", async () => {
  const { host, player } = await table();
  passes = (topic) => topic.endsWith("/0");
  player.guest.tap("one");
  await settle();
  passes = () => true;
  player.guest.wake();
  await pass(5000);
  assert.deepEqual([host.taps(), player.state], [["one"], "live"]);
});

test("what has not changed in a view is not sent again, even after a loss", async () => {
  const sheet = Array.from({ length: 40 }, () => `<li>${randomId(100)}</li>`).join("");
  const view = (news) => `<p>${news}</p>${sheet}<p>${news} 🎲</p>`;
  const { host, player } = await table(view("first"));
  recorded = [];
  passes = () => false;
  host.show({ "": { html: view("lost") } }, {});
  await until(() => toPhones().length);
  passes = () => true;
  host.show({ "": { html: view("third") } }, {});
  await until(() => player.views.length === 2);
  assert.equal(player.views[1], view("third"));
  assert.ok(toPhones().every(({ payload }) => payload.length < 700));
  assert.equal(withChanges("", changesFrom("", sheet)), sheet);
  assert.throws(() => withChanges(sheet, "\x000,8000\0".repeat(200)), RangeError);
});

test("a will ends nothing while another relay works, and a recorded one never does", async () => {
  const { host, player } = await table(button("one"), `${RELAY} ${SPARE}`);
  const wills = [...clients].map(({ relay, options }) => ({ ...options.will, relay }));
  wills.filter(({ relay }) => relay === RELAY).forEach(deliver);
  await settle();
  assert.deepEqual([player.state, host.phones().length], ["live", 1]);
  wills.filter(({ relay }) => relay === SPARE).forEach(deliver);
  assert.deepEqual([player.state, host.phones().length], ["gone", 0]);
  player.guest.tap("one");
  await until(() => player.state === "live" && host.phones().length);
  wills.forEach(deliver);
  assert.deepEqual([player.state, host.phones().length], ["live", 1]);
});

test("a view from a slow relay is taken after a later reply from a quick one", async () => {
  const { host, player } = await table("small", `${RELAY} ${SPARE}`);
  const large = randomId(20_000);
  recorded = [];
  passes = () => false;
  host.show({ "": { html: large } }, {});
  await until(() => toPhones().length === 6);
  const [first, second, reply] = toPhones().filter(({ relay }) => relay === SPARE);
  [reply, second, first, first, second].forEach(deliver);
  await until(() => player.views.length > 1);
  await settle();
  assert.deepEqual(player.views, ["small", large]);
});

test("replies that the relay holds back are not taken for fresh", async () => {
  const { host, player } = await table();
  passes = (topic) => topic.endsWith("/0");
  const before = toPhones().length;
  host.show({ "": { html: "late" } }, {});
  await until(() => toPhones().length > before);
  mock.timers.tick(SILENCE_MS - 500);
  toPhones().slice(before, before + 1).forEach(deliver);
  await until(() => player.views.at(-1) === "late");
  mock.timers.tick(1000);
  assert.equal(player.state, "silent");
});

test("a large view comes in pieces, and whole or not at all", async () => {
  const { host, player } = await table("small");
  const large = randomId(40_000);
  let sent = 0;
  passes = (topic) => topic.endsWith("/0") || ++sent !== 2;
  host.show({ "": { html: large } }, {});
  await until(() => sent > 2);
  await settle();
  assert.deepEqual(player.views, ["small"]);
  mock.timers.tick(4500);
  await until(() => player.views.at(-1) === large);
});

test("a phone pings and reconnects less and less while the GM is away", async () => {
  const { host, player } = await table();
  passes = () => false;
  host.stop();
  await pass(120_000);
  recorded = [];
  await pass(120_000);
  const visits = new Set(recorded.map(({ payload }) => host.keys.read(payload).visit));
  assert.equal(player.state, "silent");
  assert.ok(recorded.length >= 1 && recorded.length <= 8, `${recorded.length} pings`);
  assert.ok(visits.size <= 2, `${visits.size} connections`);
});

test("a piece of a view does not keep the old view Live", async () => {
  const { host, player } = await table("small");
  const whole = host.relays.publish.bind(host.relays);
  let sent = 0;
  host.relays.publish = (topic, payload) => ++sent % 2 || whole(topic, payload);
  host.show({ "": { html: randomId(40_000) } }, {});
  await until(() => sent > 2);
  await pass(SILENCE_MS);
  assert.deepEqual([player.views, player.state], [["small"], "behind"]);
});

test("a compression that never ends holds up no later view", async (t) => {
  const { host, player } = await table("small");
  class Stuck {
    readable = new ReadableStream();
    writable = new WritableStream();
  }
  t.mock.method(globalThis, "CompressionStream", Stuck, { times: 1 });
  host.show({ "": { html: "next" } }, {});
  await pass(4000);
  await until(() => player.views.at(-1) === "next");
});

test("a view that inflates without end is refused", async () => {
  await assert.rejects(inflate([deflateSync("a".repeat(5e6))]), RangeError);
});
