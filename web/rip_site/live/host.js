// The GM's end of the protocol: it hands each phone its view, and passes on the phones' taps.
import { LONGEST_REFUSAL, LONGEST_TEXT } from "./limits.js";
import {
  bundle,
  GmKeys,
  LARGEST_FROM_PHONE,
  PING_MS,
  randomId,
  SILENCE_MS,
  sizeInBundle,
} from "./protocol.js";
import { Recent } from "./recent.js";
import { Relays } from "./relays.js";
import { Visit } from "./visit.js";

const MOST_VISITS = 40;
const MOST_VISITS_OF_A_PHONE = 3;
// In any second. Anyone with the link can make up phones, so those with no hero also share a limit.
const MOST = { pings: 20, taps: 6, tapsWithNoHero: 12 };
const NEWS_EVERY_MS = 200;
const SEND_EVERY_MS = 50;
// Mosquitto 2.0 pauses for 100 ms after each 4 KiB of a message.
const QUICK_SIZE = 4000;
const UNSEATED = "";
const WATCHING = "0";

export class Host {
  #visits = new Map();
  #views = new Map(); // by seat
  #seats = new Map(); // by phone
  #run = ""; // names one unbroken stay on the relays
  #count = 0;
  #spent = new Map(); // in this second, by limit and phone
  #taken = new Recent(500); // taps and wills, each of which counts once
  #sending = false;
  #heardAt = 0;
  #probe = null; // our own notice, until its echo is heard
  #probedAt = 0;
  #state = "connecting";
  #told = "";
  #newsDue = 0;

  /** `tell` is given the link, each tap, and the state with the phones that are live. */
  constructor(seed, relay, tell) {
    const keys = new GmKeys(seed, relay);
    Object.assign(this, { keys, tell });
    this.relays = new Relays(keys.relays, {
      largest: LARGEST_FROM_PHONE,
      begin: () => {
        this.#run = randomId();
        this.#probe = null;
        return [keys.toGm, keys.toAll];
      },
      will: () => ({ topic: keys.toAll, payload: this.#notice("gone") }),
      opened: (alone) => {
        if (alone) this.#heardAt = Date.now();
        this.#announce();
      },
      closed: () => this.#cutOff("unreachable"),
      heard: (topic, payload, relay) =>
        topic === keys.toGm ? this.#hear(keys.read(payload), relay) : this.#hearEcho(payload),
    });
    this.clocks = [
      setInterval(() => this.#tick(), 1000),
      setInterval(() => this.#send(), SEND_EVERY_MS),
    ];
    tell({ link: keys.fragment });
    this.relays.restart();
  }

  stop() {
    for (const clock of this.clocks) clearInterval(clock);
    clearTimeout(this.#newsDue);
    this.relays.publish(this.keys.toAll, this.#notice("gone"));
    this.relays.stop({ politely: true });
  }

  /** Connects afresh, since a device that wakes often has a dead socket that still looks open. */
  wake() {
    this.#cutOff("connecting");
    this.relays.restart();
  }

  /** `views` holds those that have changed: each is `{html, pictures}`, or null to withdraw it. */
  show(views, seats) {
    for (const [seat, view] of Object.entries(views)) {
      const html = view?.html.replaceAll("\0", ""); // A NUL marks a change.
      this.#views.set(seat, view && { pictures: [], ...view, html, id: randomId(6) });
    }
    this.#seats = new Map(Object.entries(seats));
    for (const visit of this.#visits.values()) if (!this.#viewOf(visit)) visit.replyAt = 0;
    this.#send();
  }

  /** Tells phones that their taps did nothing. `refused` holds any words for each. */
  refuse(refused) {
    for (const visit of this.#visits.values())
      if (visit.phone in refused) visit.refuse(refused[visit.phone].slice(0, LONGEST_REFUSAL));
    this.#send();
  }

  #notice(is) {
    return this.keys.write(this.keys.toAll, { is, run: this.#run, id: randomId() });
  }

  // It calls the phones, and its echo shows that the relay passes messages on.
  #announce() {
    this.#probe ??= this.#notice("here"); // A slow echo may come after the next try.
    this.#probedAt = Date.now();
    this.relays.publish(this.keys.toAll, this.#probe);
  }

  #hearEcho(payload) {
    if (payload.join() !== this.#probe?.join()) return;
    this.#probe = null;
    this.#relayWorks();
  }

  #relayWorks() {
    this.#heardAt = Date.now();
    this.#report("live");
  }

  #cutOff(state) {
    for (const visit of this.#visits.values()) visit.live = false;
    this.#report(state);
  }

  #viewOf({ phone }) {
    return this.#views.get(this.#seats.get(phone) ?? UNSEATED);
  }

  // Counts one more against a limit, or says that there is no room in this second.
  #spend(limit, phone = "") {
    const spent = this.#spent.get(limit + phone) ?? 0;
    return spent < MOST[limit] && Boolean(this.#spent.set(limit + phone, spent + 1));
  }

  #hear(ping, relay) {
    if (!ping || typeof ping.visit !== "string" || !/^[\da-f]{24}$/.test(ping.visit)) return;
    let visit = this.#visits.get(ping.visit);
    if (visit && visit.phone !== ping.phone) return;
    if (ping.left) {
      const isNew = visit && this.#taken.isNew(`${relay} ${visit.id} ${ping.left}`);
      if (isNew && visit.routes.wasLast(relay)) this.#visits.delete(visit.id);
      return this.#report();
    }
    visit?.routes.heard(relay);
    const isNews = Number.isSafeInteger(ping.count) && ping.count > (visit?.heard ?? 0);
    if (!isNews || !this.#spend("pings", ping.phone)) return;
    visit ??= this.#admit(ping, relay);
    if (!visit) return;
    const received = ping.got > visit.got;
    visit.pinged(ping, this.#viewOf(visit));
    // Only a phone that is there now can quote the ticket. A recording cannot.
    if (ping.ticket === visit.ticket) {
      if (Array.isArray(ping.taps))
        ping.taps.every((tap) => !(tap?.count > visit.tapped) || this.#pass(visit, tap));
      if (received) this.#relayWorks();
    }
    this.#report();
    this.#send();
  }

  #admit({ visit: id, phone, pair }, relay) {
    const own = [...this.#visits.values()].filter((visit) => visit.phone === phone);
    // Those that may be recordings go first, and then the quietest.
    own.sort((a, b) => a.proven - b.proven || a.seenAt - b.seenAt);
    if (own.length >= MOST_VISITS_OF_A_PHONE) this.#visits.delete(own[0].id);
    if (this.#visits.size >= MOST_VISITS) {
      const unproven = [...this.#visits.values()].find((visit) => !visit.proven);
      if (!this.#visits.delete(unproven?.id)) return null;
    }
    const seal = (header, body) => {
      // By the clock, so that it goes on rising when the GM's page is reloaded.
      const count = Math.max(this.#count + 1, Date.now() * 1000);
      this.#count = count;
      const whole = { ...header, run: this.#run, count };
      return { count, message: this.keys.write(this.keys.toVisit(id), whole, pair, body) };
    };
    const visit = new Visit(id, phone, seal);
    visit.routes.heard(relay);
    this.#visits.set(id, visit);
    return visit;
  }

  // False if it must wait for the phone's next ping. Python judges whatever is passed on.
  #pass(visit, { count, action, text }) {
    if (!Number.isSafeInteger(count) || typeof action !== "string") return true;
    const { phone } = visit;
    const hasHero = ![undefined, WATCHING].includes(this.#seats.get(phone));
    if (!this.#spend("taps", phone) || !(hasHero || this.#spend("tapsWithNoHero"))) return false;
    visit.tapped = count;
    // A phone that has connected afresh repeats the taps that it was not told had arrived.
    if (!this.#taken.isNew(`${phone} ${count} ${action}`)) return true;
    visit.awaitResult();
    if (!this.#viewOf(visit)?.html.includes(`data-do="${action}"`)) visit.refuse("");
    else if (typeof text !== "string") this.tell({ phone, tap: action });
    else this.tell({ phone, tap: action, text: text.slice(0, LONGEST_TEXT) });
    return true;
  }

  // Messages are written only when they can go, so a phone is spared views that are already old.
  async #send() {
    if (this.#sending || !this.relays.allowance) return;
    this.#sending = true;
    try {
      const idle = [...this.#visits.values()].filter((visit) => !visit.outbox.length);
      // The phone that acted is served before any other's view is even sealed.
      for (const acted of [true, false]) {
        await Promise.all(idle.filter((v) => v.acted === acted).map((v) => this.#write(v)));
        while (this.relays.allowance && this.#publishNext());
      }
    } finally {
      this.#sending = false;
    }
  }

  async #write(visit) {
    const view = this.#viewOf(visit);
    if (visit.lacks(view)) {
      try {
        return await visit.queueView(view, this.relays.largestAllowed);
      } catch {
        // It is tried again. Meanwhile a reply tells the phone that it is behind.
        visit.replyAt = Math.min(visit.replyAt, Date.now() + PING_MS / 4);
      }
    }
    // A mere reply leaves the last of the allowance for the result of a tap.
    const hasRoom = visit.acted || !visit.live || this.relays.allowance > 1;
    if (visit.replyAt <= Date.now() && hasRoom) visit.queueReply(view);
  }

  // Publishes an even share of what waits, so that all of it goes within the allowance.
  #publishNext() {
    const { relays, keys } = this;
    const waiting = [...this.#visits.values()].filter((visit) => visit.outbox.length);
    if (!waiting.length) return false;
    const first = (visit) => visit.outbox[0].message;
    const total = (visits) => visits.reduce((sum, visit) => sum + sizeInBundle(first(visit)), 0);
    const share = total(waiting) / relays.allowance;
    const going = waiting.slice(0, 1);
    for (const visit of waiting.slice(1)) {
      const size = total([...going, visit]);
      const largest = Math.min(
        relays.largestAllowed,
        visit.largest,
        ...going.map((v) => v.largest),
      );
      if (size <= largest && (size <= QUICK_SIZE || total(going) < share)) going.push(visit);
    }
    const [topic, payload] =
      going.length === 1
        ? [keys.toVisit(going[0].id), first(going[0])]
        : [keys.toSeveral, bundle(going.map((v) => ({ visit: v.id, message: first(v) })))];
    relays.publish(topic, payload);
    for (const visit of going) {
      visit.published(payload.length);
      // To the back of the queue.
      this.#visits.delete(visit.id);
      this.#visits.set(visit.id, visit);
    }
    return true;
  }

  #tick() {
    const now = Date.now();
    this.#spent.clear();
    for (const { id, seenAt } of this.#visits.values())
      if (now - seenAt > SILENCE_MS) this.#visits.delete(id);
    this.#report();
    if (!this.relays.open) return;
    const quiet = now - this.#heardAt;
    if (quiet > SILENCE_MS - 1000) {
      this.#cutOff("unreachable");
      this.relays.restart();
    } else if ((quiet > PING_MS + 1000 || this.#state !== "live") && now - this.#probedAt >= 1000)
      this.#announce();
  }

  // Only changes are told, and not often, so that nobody can keep the GM's page busy.
  #report(state = this.#state) {
    this.#state = state;
    this.#newsDue ||= setTimeout(() => {
      this.#newsDue = 0;
      const live = [...this.#visits.values()].filter((visit) => visit.live);
      const news = { state: this.#state, phones: [...new Set(live.map((v) => v.phone))].sort() };
      if (JSON.stringify(news) !== this.#told) this.tell(news);
      this.#told = JSON.stringify(news);
    }, NEWS_EVERY_MS);
  }
}
