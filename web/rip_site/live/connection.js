// A connection to one relay that keeps coming back.
import { randomId } from "./protocol.js";

const FIRST_WAIT_MS = 250;
const CONNECT_WITHIN_MS = 8000;
const SUBSCRIBE_WITHIN_MS = 3000;
const PACKET_OVERHEAD = 256;

function partsOf(address) {
  const { protocol, hostname, port, pathname, search, username, password } = new URL(address);
  const auth = username && decodeURIComponent(password ? `${username}:${password}` : username);
  return { protocol, hostname, port: Number(port), path: pathname + search, auth };
}

export class Connection {
  #client = null;
  #timer = 0; // gives up this attempt, or starts the next
  #wait = FIRST_WAIT_MS;

  /** `begin` gives the topics and the will of each attempt. */
  constructor(relay, { largest, begin, opened, closed, heard, longestWait }) {
    Object.assign(this, { relay, largest, begin, opened, closed, heard, longestWait });
    this.open = false;
    this.largestAllowed = Infinity; // the largest message that the relay says it takes
  }

  restart() {
    this.stop();
    const { topics, will } = this.begin();
    this.topics = topics;
    const lost = () => {
      if (client !== this.#client) return;
      const wasOpen = this.open;
      this.stop();
      this.#after(this.#wait, () => this.restart());
      this.#wait = Math.min(2 * this.#wait, this.longestWait());
      this.closed?.(this, wasOpen);
    };
    let client = null;
    const options = {
      will,
      clientId: randomId(11),
      reconnectPeriod: 0,
      connectTimeout: CONNECT_WITHIN_MS,
      keepalive: 15,
      writeCache: false, // It would first make a buffer for each of 65,536 numbers.
      timerVariant: "native", // The other kind needs a worker, which the policy forbids.
      // With MQTT 5 an honest relay does not even pass on what is too large.
      protocolVersion: 5,
      properties: { maximumPacketSize: this.largest + PACKET_OVERHEAD },
    };
    try {
      client = this.#client = globalThis.mqtt.connect({ ...partsOf(this.relay), ...options });
    } catch {
      return lost(); // The browser refuses this address.
    }
    client.on("error", lost).on("close", lost);
    client.on("connect", (connack) => {
      if (client !== this.#client) return;
      this.largestAllowed = (connack?.properties?.maximumPacketSize ?? Infinity) - PACKET_OVERHEAD;
      // MQTT.js would hang up on a packet that the relay lets by, so junk could keep us off.
      client.options.properties.maximumPacketSize = undefined;
      this.#after(SUBSCRIBE_WITHIN_MS, lost); // MQTT.js would wait for ever.
      client.subscribe(topics, (refused) => {
        if (refused || client !== this.#client) return lost();
        clearTimeout(this.#timer);
        this.open = true;
        this.#wait = FIRST_WAIT_MS;
        this.opened();
      });
    });
    client.on("message", (topic, payload) => {
      const wanted = client === this.#client && this.topics.includes(topic);
      if (wanted && payload.length <= this.largest) this.heard(topic, new Uint8Array(payload));
    });
  }

  /** Nothing is queued here: the two ends make good whatever is lost. */
  publish(topic, payload, options) {
    if (this.open && payload.length <= this.largestAllowed)
      this.#client.publish(topic, payload, options);
  }

  /** Politely, what was published is sent first and the will is not. */
  stop({ politely = false } = {}) {
    const client = this.#client;
    const force = !(politely && this.open);
    clearTimeout(this.#timer);
    this.#client = null;
    this.open = false;
    if (client?.stream) client.end(force);
  }

  #after(delay, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, delay);
  }
}
