// A phone's end of the protocol. It takes only what the GM has written for this very connection.
import { Connection } from "./connection.js";
import {
  inflate,
  LARGEST_FROM_GM,
  MOST_PIECES,
  PING_MS,
  randomId,
  SILENCE_MS,
  unbundle,
} from "./protocol.js";

const FIRST_REPLY_MS = 2500;
const CATCH_UP_MS = 1500; // how long it may say Live once it knows of a newer view
const RETRY_MS = 2000;
const QUICK_TRIES = 3; // After these, each wait is twice the last.
const LONGEST_RETRY_MS = 20_000;
const LONGEST_SILENCE_MS = 120_000;
const MOST_TAPS_WAITING = 8;

export class Guest {
  #visit = null;
  #has = ""; // the view on show
  #taps = []; // sent with every ping until the GM has them
  #count = 0;
  #pingedAt = 0;
  #unanswered = 0; // pings
  #patience = SILENCE_MS; // with a silent connection
  #runsGreeted = new Set();
  #taking = Promise.resolve();

  /** `show` is given a view's HTML. `report` is given a state, and whether a tap is on its way. */
  constructor(keys, { show, report }) {
    Object.assign(this, { keys, show, report });
    this.connection = new Connection(keys.relay, {
      largest: LARGEST_FROM_GM,
      begin: () => {
        const id = randomId();
        this.#visit = { id, count: 0, pictures: 0, pings: new Map() };
        return {
          topics: [keys.toVisit(id), keys.toSeveral, keys.toAll, keys.ended],
          will: { topic: keys.toGm, payload: keys.write({ visit: id, left: true }) },
        };
      },
      opened: () => {
        this.#visit.doubtAt = Date.now() + FIRST_REPLY_MS;
        this.#visit.heardAt = Date.now();
        this.#ping();
      },
      closed: () => this.#become("unreachable"),
      heard: (topic, payload) => this.#hear(topic, payload),
    });
    this.clock = setInterval(() => this.#tick(), 250);
    this.wake();
  }

  /** Connects afresh, since a phone that wakes often has a dead socket that still looks open. */
  wake() {
    if (this.state === "ended") return;
    this.#unanswered = 0;
    this.#become("connecting");
    this.connection.restart();
  }

  tap(action) {
    if (this.#taps.length >= MOST_TAPS_WAITING) return;
    this.#taps.push({ action: action.slice(0, 64), count: this.#count + 1 });
    this.#unanswered = 0;
    this.#ping();
    this.#become(this.state);
  }

  #become(state) {
    this.state = state;
    this.report(state, this.#taps.length > 0);
  }

  // What the GM must hear of as soon as it changes.
  #account() {
    const { ticket, pictures } = this.#visit;
    return { ticket, pictures, stale: this.state !== "live" };
  }

  #ping() {
    const visit = this.#visit;
    const { id, pings } = visit;
    const count = ++this.#count;
    this.#unanswered++;
    this.#pingedAt = Date.now();
    visit.told = this.#account();
    pings.set(count, this.#pingedAt);
    for (const [old, at] of pings) if (this.#pingedAt - at > SILENCE_MS) pings.delete(old);
    const ping = { visit: id, count, has: this.#has, got: visit.count, taps: this.#taps };
    this.connection.publish(this.keys.toGm, this.keys.write({ ...ping, ...visit.told }));
  }

  #tick() {
    if (!this.connection.open) return;
    const now = Date.now();
    const { doubtAt, heardAt, behind } = this.#visit;
    if (now > doubtAt && this.state !== "gone") {
      const wasLive = this.state === "live";
      this.#become(behind && now - heardAt < SILENCE_MS ? "behind" : "silent");
      if (wasLive) this.#ping(); // so that the GM stops waiting for this phone
    }
    if (now - heardAt > this.#patience) {
      this.#patience = Math.min(2 * this.#patience, LONGEST_SILENCE_MS);
      this.connection.restart();
    } else if (now - this.#pingedAt > this.#pingInterval()) this.#ping();
  }

  #pingInterval() {
    if (this.state === "gone") return LONGEST_RETRY_MS;
    if (!this.#unanswered) return this.state === "live" && !this.#taps.length ? PING_MS : RETRY_MS;
    return Math.min(RETRY_MS * 2 ** Math.max(0, this.#unanswered - QUICK_TRIES), LONGEST_RETRY_MS);
  }

  #hear(topic, payload) {
    const { keys } = this;
    const visit = this.#visit;
    if (topic === keys.toSeveral) {
      const mine = unbundle(payload, visit.id);
      if (mine) this.#hear(keys.toVisit(visit.id), mine);
      return;
    }
    const message = keys.read(topic, payload);
    if (!message) return;
    if (topic === keys.ended) {
      clearInterval(this.clock);
      this.connection.stop();
      this.#become("ended");
    } else if (topic !== keys.toAll) {
      this.#taking = this.#taking.then(() => this.#take(visit, message)).catch(console.error);
    } else if (message.is === "gone") {
      if (message.run === visit.run) this.#become("gone");
    } else {
      const overdue = this.state !== "live" && Date.now() - this.#pingedAt > PING_MS;
      if (this.#runsGreeted.has(message.run) && !overdue) return;
      if (!this.#runsGreeted.has(message.run)) this.#unanswered = 0;
      this.#runsGreeted.add(message.run);
      this.#ping();
    }
  }

  async #take(visit, message) {
    const { run, count, ticket, heard, tapped, view, piece, pieces } = message;
    if (!(count > visit.count)) return;
    const html = pieces ? await this.#assemble(visit, message) : null;
    if (visit !== this.#visit || !this.connection.open) return;
    if (ticket !== visit.ticket) visit.pictures = 0; // The GM's end has started its list again.
    Object.assign(visit, { run, count, ticket });
    if (html !== null) {
      this.#has = view;
      visit.pictures = message.pictures;
      this.show(html);
    }
    this.#taps = this.#taps.filter((tap) => tap.count > tapped);
    if (heard === this.#count) this.#unanswered = 0;

    const wasBehind = visit.behind;
    visit.behind = view !== this.#has;
    this.#judgeLiveness(visit, heard);
    const moreToCome = piece + 1 < pieces;
    const askedLately = wasBehind && Date.now() - this.#pingedAt < RETRY_MS / 4;
    const needsView = view && visit.behind && !moreToCome && !askedLately;
    const account = this.#account();
    if (needsView || Object.keys(account).some((key) => account[key] !== visit.told[key]))
      this.#ping();
  }

  // Timed from our own ping, so that a relay cannot pass off a delayed reply as fresh.
  #judgeLiveness(visit, pingHeard) {
    const askedAt = visit.pings.get(pingHeard) ?? 0;
    if (visit.behind) visit.doubtAt = Math.min(visit.doubtAt, Date.now() + CATCH_UP_MS);
    if (Date.now() - askedAt >= SILENCE_MS) return this.#become(this.state);
    visit.heardAt = Math.max(visit.heardAt, askedAt);
    this.#patience = SILENCE_MS;
    if (visit.behind) return this.#become(this.state === "gone" ? "behind" : this.state);
    visit.doubtAt = askedAt + SILENCE_MS;
    this.#become("live");
  }

  // The view's HTML once its last piece has come, and otherwise null.
  async #assemble(visit, { view, piece, pieces, body }) {
    if (piece === 0) visit.coming = { view, bodies: [] };
    const { coming } = visit;
    if (coming?.view !== view || coming?.bodies.length !== piece || piece >= MOST_PIECES)
      return null;
    if (coming.bodies.push(body) < pieces) return null;
    return inflate(coming.bodies).catch(() => null);
  }
}
