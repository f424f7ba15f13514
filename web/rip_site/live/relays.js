// All the relays of one link, used as one. Every message goes through each that is open, so play
// goes on while any one works. Both ends drop the copies by their counts.
import { Connection } from "./connection.js";
import { SILENCE_MS } from "./protocol.js";

// Public relays drop what one client sends above some 8 messages a second. This allows 7 at most.
const BURST = 3;
const MESSAGE_EVERY_MS = 250;
const LONGEST_WAIT_MS = 3000;
const LONGEST_WAIT_FOR_A_SPARE_MS = 30_000;

export class Relays {
  #connections;
  #failed = new Set(); // since the last restart
  #busyUntil = 0;

  /**
   * `begin` gives new topics, at the start and whenever the last open connection is lost. `will`
   * gives a new will for each connection. `opened` is told whether no other relay is open, and
   * `heard` which relay a message came through.
   */
  constructor(addresses, { largest, begin, will, opened, closed, heard }) {
    this.begin = begin;
    this.#connections = addresses.map(
      (address, relay) =>
        new Connection(address, {
          largest,
          begin: () => ({ topics: this.topics, will: will() }),
          longestWait: () => (this.open ? LONGEST_WAIT_FOR_A_SPARE_MS : LONGEST_WAIT_MS),
          opened: () => opened(this.#open.length === 1),
          closed: (connection, wasOpen) => {
            this.#failed.add(connection);
            if (this.open) return;
            if (wasOpen) this.restart(connection);
            if (wasOpen || this.#failed.size === addresses.length) closed();
          },
          heard: (topic, payload) => heard(topic, payload, relay),
        }),
    );
  }

  get #open() {
    return this.#connections.filter((connection) => connection.open);
  }

  get open() {
    return this.#open.length > 0;
  }

  /** The largest message that any open relay says it takes. */
  get largestAllowed() {
    return Math.max(0, ...this.#open.map((connection) => connection.largestAllowed));
  }

  /** How many messages may be published now without outrunning a relay. */
  get allowance() {
    const owed = Math.ceil(Math.max(0, this.#busyUntil - performance.now()) / MESSAGE_EVERY_MS);
    return this.open ? Math.max(0, BURST - owed) : 0;
  }

  /** Connects afresh to all but `waiting`, which will do so by itself. */
  restart(waiting) {
    this.topics = this.begin();
    this.#failed.clear();
    for (const connection of this.#connections) if (connection !== waiting) connection.restart();
  }

  publish(topic, payload) {
    if (!this.open) return;
    this.#busyUntil = Math.max(this.#busyUntil, performance.now()) + MESSAGE_EVERY_MS;
    for (const connection of this.#connections) connection.publish(topic, payload);
  }

  stop(options) {
    for (const connection of this.#connections) connection.stop(options);
  }
}

/** The relays through which the other end is heard. A will speaks only for the one it came by. */
export class Routes {
  #heardAt = new Map();

  heard(relay) {
    this.#heardAt.set(relay, Date.now());
  }

  /** Forgets a relay, and says whether no other has been heard lately. */
  wasLast(relay) {
    this.#heardAt.delete(relay);
    return [...this.#heardAt.values()].every((at) => Date.now() - at > SILENCE_MS);
  }
}
