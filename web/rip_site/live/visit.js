// What the GM's end knows of one connection of one phone, and what it has yet to send there.
import { changesFrom } from "./changes.js";
import {
  cut,
  deflate,
  LARGEST_FROM_GM,
  randomId,
  SMALLEST_FROM_GM,
  VIEWS_KEPT,
} from "./protocol.js";
import { Recent } from "./recent.js";
import { Routes } from "./relays.js";

// A reply waits, in case a view comes that can carry it. One also follows each view, so that a
// phone soon learns of a view that was lost.
const REPLY_AFTER_MS = 1000;
const TAP_REPLY_AFTER_MS = 300;
const REFUSAL_LASTS_MS = 6000; // Each reply repeats it, in case one is lost.

export class Visit {
  ticket = randomId();
  heard = 0; // the count of the last ping
  got = 0; // the count of the last message that it has received
  tapped = 0; // the count of the last tap
  seenAt = Date.now();
  routes = new Routes();
  acted = false; // it has tapped, and has yet to be sent the result
  proven = false; // it has quoted its ticket, so it is no recording
  live = false; // by its own account
  outbox = []; // sealed messages
  replyAt = Infinity; // 0 for a reply that no view can stand in for
  largest = LARGEST_FROM_GM; // halved when a message seems to be lost for its size

  #sent = null; // the last view: its id, the count of its last piece, and the bytes that carried it
  #views = new Recent(VIEWS_KEPT); // the HTML of those sent, less the pictures at the end, by id
  #base = undefined; // the one of those that the phone is known to hold
  #blank = true; // the phone has no view at all
  #refusal = null;
  #largestDelivered = 0;
  #pictures = []; // in the order in which its views first used them
  #picturesHeld = 0;

  /** `seal` makes a message for this visit of a header and a body, and gives it with its count. */
  constructor(id, phone, seal) {
    Object.assign(this, { id, phone, seal });
  }

  /** Takes a ping's account of what the phone shows, and plans the reply. */
  pinged(ping, view) {
    const now = Date.now();
    const quotesTicket = ping.ticket === this.ticket;
    this.heard = ping.count;
    this.#blank &&= !ping.has;
    if (quotesTicket) {
      Object.assign(this, { proven: true, live: !ping.stale, got: ping.got, seenAt: now });
      this.#picturesHeld = Number(ping.pictures) || 0;
      this.#base = ping.base;
    }
    this.#checkDelivery(ping, view);
    const urgent = !quotesTicket || ping.stale || ping.has !== view?.id;
    this.replyAt = Math.min(this.replyAt, now + (urgent ? 0 : REPLY_AFTER_MS));
  }

  #checkDelivery({ has, got }, view) {
    const sent = this.#sent;
    if (!sent) {
      if (view && has === view.id) this.#sent = { id: has, count: 0, size: 0 };
    } else if (has === sent.id) {
      this.#largestDelivered = Math.max(this.#largestDelivered, sent.size);
    } else if (!this.outbox.length && !(got < sent.count)) {
      // Something as late as the view has arrived, so the view is not merely on its way.
      this.#sent = null;
      if (sent.size <= this.#largestDelivered) return;
      const smaller = Math.max(sent.size / 2, this.#largestDelivered, SMALLEST_FROM_GM);
      // If even the smallest is lost, size is not the cause.
      this.largest = smaller < sent.size ? smaller : LARGEST_FROM_GM;
    }
  }

  /** Holds any reply back for a moment, so that the result of a tap can go in its place. */
  awaitResult() {
    this.acted = true;
    if (this.replyAt) this.replyAt = Date.now() + TAP_REPLY_AFTER_MS;
  }

  /** Has the phone told at once that its tap did nothing. With no words, it has its own. */
  refuse(words) {
    this.#refusal = { refused: { id: randomId(4), words }, until: Date.now() + REFUSAL_LASTS_MS };
    this.replyAt = 0;
  }

  lacks(view) {
    return Boolean(view) && view.id !== this.#sent?.id;
  }

  /** Puts a view in the outbox, less the parts and pictures that the phone is known to hold. */
  async queueView(view, largestAllowed) {
    this.#pictures = [...new Set([...this.#pictures, ...view.pictures])];
    const sprite = this.#pictures.slice(this.#picturesHeld).join("");
    const html = sprite ? `${view.html}<svg class="sprite">${sprite}</svg>` : view.html;
    const base = this.#views.has(this.#base) ? this.#base : undefined;
    // Pictures are most of a first view, and a relay may hold a large message up.
    const bare = this.#blank && sprite && (await deflate(view.html));
    const bytes = await deflate(base ? changesFrom(this.#views.get(base), html) : html);
    const largest = Math.max(SMALLEST_FROM_GM, Math.min(this.largest, largestAllowed));
    if (bare) this.#queuePieces({ view: randomId(6), pictures: 0 }, cut(bare, largest));
    const header = { view: view.id, base, pictures: this.#pictures.length };
    const count = this.#queuePieces(header, cut(bytes, largest));
    this.#views.set(view.id, view.html);
    this.#sent = { id: view.id, count, size: 0 };
    this.#blank = false;
    if (this.replyAt) this.replyAt = Date.now() + REPLY_AFTER_MS;
  }

  /** Puts a message in the outbox that only names the present view. */
  queueReply(view) {
    const { refused, until } = this.#refusal ?? {};
    this.#queue({ view: view?.id, pieces: 0, refused: Date.now() < until ? refused : undefined });
    this.replyAt = Infinity;
  }

  /** The first message of the outbox has gone, within a publication of `size` bytes. */
  published(size) {
    this.acted &&= this.outbox.length > 1;
    if (this.outbox.shift().isView) this.#sent.size = Math.max(this.#sent.size, size);
  }

  // Gives the count of the last.
  #queuePieces(header, bodies) {
    const pieces = bodies.length;
    return bodies.map((body, piece) => this.#queue({ ...header, pieces, piece }, body)).at(-1);
  }

  #queue(header, body) {
    const { ticket, heard, tapped } = this;
    const { message, count } = this.seal({ ...header, ticket, heard, tapped }, body);
    this.outbox.push({ message, isView: Boolean(body) });
    return count;
  }
}
