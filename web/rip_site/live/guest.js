// A phone's end of the protocol. It takes only what the GM has written for this very connection.
import { withChanges } from "./changes.js";
import { LONGEST_REFUSAL, LONGEST_TEXT } from "./limits.js";
import {
  inflate,
  LARGEST_FROM_GM,
  MOST_PIECES,
  PING_MS,
  randomId,
  SILENCE_MS,
  unbundle,
  VIEWS_KEPT,
} from "./protocol.js";
import { Recent } from "./recent.js";
import { Relays, Routes } from "./relays.js";

const FIRST_REPLY_MS = 2500;
const CATCH_UP_MS = 1500; // how long it may say Live once it knows of a newer view
const RETRY_MS = 2000;
const QUICK_TRIES = 3; // After these, each wait is twice the last.
const LONGEST_RETRY_MS = 20_000;
const LONGEST_SILENCE_MS = 120_000;
const MOST_TAPS_WAITING = 8;
const MOST_TAPS_IN_A_PING = 4;
const TAP_LASTS_MS = 30_000;
const WORTH_TELLING = 1000; // bytes of a view: the GM can write the next as changes from it

export class Guest {
  #visit = null;
  #has = ""; // the view on show
  #taps = []; // sent with every ping until the GM has them
  #count = Date.now(); // so that the taps of a reloaded page are not taken for repeats
  #refused = null; // the last refusal shown
  #pingedAt = 0;
  #unanswered = 0; // pings
  #patience = SILENCE_MS; // with a silent connection
  #runsGreeted = new Recent(100);
  #willsHeard = new Recent(100);
  #taking = Promise.resolve();

  /**
   * `show` is given a view's HTML. `report` is given a state, and whether a tap is on its way.
   * `refuse` is given the reason why a tap did nothing, and any words of the GM's.
   */
  constructor(keys, { show, report, refuse }) {
    Object.assign(this, { keys, show, report, refuse });
    this.relays = new Relays(keys.relays, {
      largest: LARGEST_FROM_GM,
      begin: () => {
        this.#visit = {
          id: randomId(),
          latest: { count: 0 }, // of the GM's messages
          shownCount: 0, // of the message that completed the view on show
          views: new Recent(VIEWS_KEPT),
          pictures: 0,
          pings: new Map(),
          routes: new Routes(),
        };
        return [keys.toVisit(this.#visit.id), keys.toSeveral, keys.toAll, keys.ended];
      },
      will: () => ({
        topic: keys.toGm,
        payload: keys.write({ visit: this.#visit.id, left: randomId() }),
      }),
      opened: (alone) => {
        const now = Date.now();
        if (alone) Object.assign(this.#visit, { doubtAt: now + FIRST_REPLY_MS, heardAt: now });
        this.#ping();
      },
      closed: () => this.#become("unreachable"),
      heard: (topic, payload, relay) => this.#hear(topic, payload, relay),
    });
    this.clock = setInterval(() => this.#tick(), 250);
    this.wake();
  }

  /** Connects afresh, since a phone that wakes often has a dead socket that still looks open. */
  wake() {
    if (this.state === "ended") return;
    this.#unanswered = 0;
    this.#become("connecting");
    this.relays.restart();
  }

  tap(action, typed) {
    if (this.#taps.length >= MOST_TAPS_WAITING) return this.refuse({ reason: "unheard" });
    // Without what JSON would have to escape, so that a ping stays within its size.
    const text = typed?.slice(0, LONGEST_TEXT).replace(/[\p{Cc}\p{Cs}]/gu, "");
    const tap = { action: action.slice(0, 64), text, count: this.#count + 1 };
    this.#taps.push({ tap, at: Date.now() });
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
    const { latest, pictures } = this.#visit;
    return { ticket: latest.ticket, pictures, stale: this.state !== "live" };
  }

  #ping() {
    const visit = this.#visit;
    const { id, pings, latest, base } = visit;
    const count = ++this.#count;
    this.#unanswered++;
    this.#pingedAt = Date.now();
    visit.told = this.#account();
    pings.set(count, this.#pingedAt);
    for (const [old, at] of pings) if (this.#pingedAt - at > SILENCE_MS) pings.delete(old);
    const taps = this.#taps.slice(0, MOST_TAPS_IN_A_PING).map(({ tap }) => tap);
    const ping = { visit: id, count, has: this.#has, base, got: latest.count, taps };
    this.relays.publish(this.keys.toGm, this.keys.write({ ...ping, ...visit.told }));
  }

  #tick() {
    const now = Date.now();
    if (now - this.#taps[0]?.at > TAP_LASTS_MS) {
      this.#taps = [];
      this.refuse({ reason: "unheard" });
      this.#become(this.state);
    }
    if (!this.relays.open) return;
    const { doubtAt, heardAt, behind } = this.#visit;
    if (now > doubtAt && this.state !== "gone") {
      const wasLive = this.state === "live";
      this.#become(behind && now - heardAt < SILENCE_MS ? "behind" : "silent");
      if (wasLive) this.#ping(); // so that the GM stops waiting for this phone
    }
    if (now - heardAt > this.#patience) {
      this.#patience = Math.min(2 * this.#patience, LONGEST_SILENCE_MS);
      this.relays.restart();
    } else if (now - this.#pingedAt > this.#pingInterval()) this.#ping();
  }

  #pingInterval() {
    if (this.state === "gone") return LONGEST_RETRY_MS;
    if (!this.#unanswered) return this.state === "live" && !this.#taps.length ? PING_MS : RETRY_MS;
    return Math.min(RETRY_MS * 2 ** Math.max(0, this.#unanswered - QUICK_TRIES), LONGEST_RETRY_MS);
  }

  #hear(topic, payload, relay) {
    const { keys } = this;
    const visit = this.#visit;
    if (topic === keys.toSeveral) {
      const mine = unbundle(payload, visit.id);
      if (mine) this.#hear(keys.toVisit(visit.id), mine, relay);
      return;
    }
    const message = keys.read(topic, payload);
    if (!message) return;
    if (topic === keys.ended) {
      clearInterval(this.clock);
      this.relays.stop();
      this.#become("ended");
    } else if (topic !== keys.toAll) {
      visit.routes.heard(relay);
      this.#taking = this.#taking.then(() => this.#take(visit, message)).catch(console.error);
    } else if (message.is === "gone") {
      const applies =
        message.run === visit.latest.run && this.#willsHeard.isNew(`${relay} ${message.id}`);
      if (applies && visit.routes.wasLast(relay)) this.#become("gone");
    } else {
      const overdue = this.state !== "live" && Date.now() - this.#pingedAt > PING_MS;
      const isNewRun = this.#runsGreeted.isNew(message.run);
      if (isNewRun) this.#unanswered = 0;
      if (isNewRun || overdue) this.#ping();
    }
  }

  // A slow relay may bring a view after a quick one has brought a later reply.
  async #take(visit, message) {
    const { count, piece, pieces, body } = message;
    const html = pieces && count > visit.shownCount ? await this.#assemble(visit, message) : null;
    const isLatest = count > visit.latest.count;
    if (visit !== this.#visit || !this.relays.open || (html === null && !isLatest)) return;
    if (isLatest) {
      // With a new ticket, the GM's end has started its list of pictures again.
      if (message.ticket !== visit.latest.ticket) visit.pictures = 0;
      visit.latest = message;
    }
    const { ticket, heard, tapped, view, refused } = visit.latest;
    if (html !== null) {
      this.#has = visit.base = message.view;
      if (message.ticket === ticket) visit.pictures = message.pictures;
      this.show(html);
    }
    if (refused && refused.id !== this.#refused) {
      this.#refused = refused.id;
      this.refuse({ reason: "late", words: String(refused.words).slice(0, LONGEST_REFUSAL) });
    }
    this.#taps = this.#taps.filter(({ tap }) => tap.count > tapped);
    if (heard === this.#count) this.#unanswered = 0;

    const wasBehind = visit.behind;
    visit.behind = view !== this.#has;
    this.#judgeLiveness(visit, heard);
    const moreToCome = piece + 1 < pieces;
    const askedLately = wasBehind && Date.now() - this.#pingedAt < RETRY_MS / 4;
    const needsView = view && visit.behind && !moreToCome && !askedLately;
    const tookMuch = html !== null && (pieces > 1 || body.length > WORTH_TELLING);
    const account = this.#account();
    const hasChanged = Object.keys(account).some((key) => account[key] !== visit.told[key]);
    if (needsView || tookMuch || hasChanged) this.#ping();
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

  // The view's HTML once all its pieces have come, in any order, and otherwise null.
  async #assemble(visit, { view, base, count, piece, pieces, body }) {
    const name = `${view} ${base} ${pieces}`;
    if (!(piece < pieces && pieces <= MOST_PIECES)) return null;
    if (name !== visit.coming?.name) {
      if (count < visit.coming?.count) return null;
      visit.coming = { name, count, bodies: Array(pieces).fill(null) };
    }
    const { coming } = visit;
    coming.count = Math.max(coming.count, count);
    coming.bodies[piece] = body;
    if (coming.bodies.includes(null)) return null;
    visit.coming = null;
    try {
      const changes = await inflate(coming.bodies);
      const html = base ? withChanges(visit.views.get(base), changes) : changes;
      visit.views.set(view, html);
      visit.shownCount = coming.count;
      return html;
    } catch {
      return null; // The phone is then behind, and asks again.
    }
  }
}
