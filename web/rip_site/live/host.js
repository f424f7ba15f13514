// The GM's end of the protocol: it hands each phone its view, and passes on the phones' taps.
import { Connection } from "./connection.js";
import {
  bundle,
  GmKeys,
  LARGEST_FROM_PHONE,
  PING_MS,
  randomId,
  SILENCE_MS,
  sizeInBundle,
} from "./protocol.js";
import { Visit } from "./visit.js";

const MOST_VISITS = 40;
const MOST_TAPS_A_SECOND = 12;
const NEWS_EVERY_MS = 200;
const SEND_EVERY_MS = 50;
// Mosquitto 2.0 pauses for 100 ms after each 4 KiB of a message.
const QUICK_SIZE = 4000;
const UNSEATED = "";

export class Host {
  #visits = new Map();
  #views = new Map(); // by seat
  #seats = new Map(); // by phone
  #run = ""; // names one connection to the relay
  #count = 0;
  #taps = 0;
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
    this.connection = new Connection(relay, {
      largest: LARGEST_FROM_PHONE,
      begin: () => {
        this.#run = randomId();
        this.#probe = null;
        const will = { topic: keys.toAll, payload: this.#notice("gone") };
        return { topics: [keys.toGm, keys.toAll], will };
      },
      opened: () => {
        this.#heardAt = Date.now();
        this.#announce();
      },
      closed: () => this.#cutOff("unreachable"),
      heard: (topic, payload) =>
        topic === keys.toGm ? this.#hear(keys.read(payload)) : this.#hearEcho(payload),
    });
    this.clocks = [
      setInterval(() => this.#tick(), 1000),
      setInterval(() => this.#send(), SEND_EVERY_MS),
    ];
    tell({ link: keys.fragment });
    this.connection.restart();
  }

  stop() {
    for (const clock of this.clocks) clearInterval(clock);
    clearTimeout(this.#newsDue);
    this.connection.publish(this.keys.toAll, this.#notice("gone"));
    this.connection.stop({ politely: true });
  }

  /** Connects afresh, since a device that wakes often has a dead socket that still looks open. */
  wake() {
    this.#cutOff("connecting");
    this.connection.restart();
  }

  /** `views` holds those that have changed: each is `{html, pictures}`, or null to withdraw it. */
  show(views, seats) {
    for (const [seat, view] of Object.entries(views))
      this.#views.set(seat, view && { pictures: [], ...view, id: randomId() });
    this.#seats = new Map(Object.entries(seats));
    for (const visit of this.#visits.values()) if (!this.#viewOf(visit)) visit.replyAt = 0;
    this.#send();
  }

  #notice(is) {
    return this.keys.write(this.keys.toAll, { is, run: this.#run });
  }

  // It calls the phones, and its echo shows that the relay passes messages on.
  #announce() {
    this.#probe ??= this.#notice("here"); // A slow echo may come after the next try.
    this.#probedAt = Date.now();
    this.connection.publish(this.keys.toAll, this.#probe);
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

  #hear(ping) {
    if (!ping || typeof ping.visit !== "string" || !/^[\da-f]{24}$/.test(ping.visit)) return;
    const visit = this.#visits.get(ping.visit) ?? (!ping.left && this.#admit(ping));
    if (visit?.phone !== ping.phone) return;
    if (ping.left) {
      this.#visits.delete(visit.id);
      return this.#report();
    }
    if (!(Number.isSafeInteger(ping.count) && ping.count > visit.heard)) return;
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

  #admit({ visit: id, phone, pair }) {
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
    this.#visits.set(id, new Visit(id, phone, seal));
    return this.#visits.get(id);
  }

  // False if it must wait for the phone's next ping. Python judges whatever is passed on.
  #pass(visit, { count, action }) {
    if (typeof action === "string" && this.#viewOf(visit)?.html.includes(`data-do="${action}"`)) {
      if (this.#taps >= MOST_TAPS_A_SECOND) return false;
      this.#taps++;
      this.tell({ phone: visit.phone, tap: action });
    }
    if (Number.isSafeInteger(count)) visit.tapped = count;
    return true;
  }

  // Messages are written only when they can go, so a phone is spared views that are already old.
  async #send() {
    if (this.#sending || !this.connection.allowance) return;
    this.#sending = true;
    try {
      const idle = [...this.#visits.values()].filter((visit) => !visit.outbox.length);
      await Promise.all(idle.map((visit) => this.#write(visit)));
      while (this.connection.allowance && this.#publishNext());
    } finally {
      this.#sending = false;
    }
  }

  async #write(visit) {
    const view = this.#viewOf(visit);
    if (visit.lacks(view)) {
      try {
        return await visit.queueView(view, this.connection.largestAllowed);
      } catch {
        // It is tried again. Meanwhile a reply tells the phone that it is behind.
        visit.replyAt = Math.min(visit.replyAt, Date.now() + PING_MS / 4);
      }
    }
    if (visit.replyAt <= Date.now()) visit.queueReply(view);
  }

  // Publishes an even share of what waits, so that all of it goes within the allowance.
  #publishNext() {
    const { connection, keys } = this;
    const waiting = [...this.#visits.values()].filter((visit) => visit.outbox.length);
    if (!waiting.length) return false;
    const first = (visit) => visit.outbox[0].message;
    const total = (visits) => visits.reduce((sum, visit) => sum + sizeInBundle(first(visit)), 0);
    const share = total(waiting) / connection.allowance;
    const going = waiting.slice(0, 1);
    for (const visit of waiting.slice(1)) {
      const size = total([...going, visit]);
      const largest = Math.min(
        connection.largestAllowed,
        visit.largest,
        ...going.map((v) => v.largest),
      );
      if (size <= largest && (size <= QUICK_SIZE || total(going) < share)) going.push(visit);
    }
    const [topic, payload] =
      going.length === 1
        ? [keys.toVisit(going[0].id), first(going[0])]
        : [keys.toSeveral, bundle(going.map((v) => ({ visit: v.id, message: first(v) })))];
    connection.publish(topic, payload);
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
    this.#taps = 0;
    for (const { id, seenAt } of this.#visits.values())
      if (now - seenAt > SILENCE_MS) this.#visits.delete(id);
    this.#report();
    if (!this.connection.open) return;
    const quiet = now - this.#heardAt;
    if (quiet > SILENCE_MS - 1000) {
      this.#cutOff("unreachable");
      this.connection.restart();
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
