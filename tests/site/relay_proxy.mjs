// A proxy on loopback in front of Mosquitto's WebSocket listener. It drops, delays and limits.
// As a program, `node relay_proxy.mjs PORT LIMIT` prints its address and limits each client.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pathToFileURL } from "node:url";

const TYPES = { 1: "connect", 3: "publish", 9: "suback" };
const [BINARY, CLOSE] = [2, 8];

// The first WebSocket frame in the bytes, if it is all there.
function firstFrame(bytes) {
  const short = bytes[1] & 127;
  const maskAt = { 126: 4, 127: 10 }[short] ?? 2;
  const start = maskAt + (bytes[1] & 128 ? 4 : 0);
  if (bytes.length < start) return null;
  const end = start + (short < 126 ? short : bytes.readUInt16BE(maskAt - 2));
  if (bytes.length < end) return null;
  const unmask = (byte, at) => (start > maskAt ? byte ^ bytes[maskAt + (at % 4)] : byte);
  return { kind: bytes[0] & 15, data: bytes.subarray(start, end).map(unmask), end };
}

function framed(data, masked) {
  const length = data.length < 126 ? [data.length] : [126, data.length >> 8, data.length];
  if (masked) length[0] |= 128;
  return Buffer.concat([Buffer.from([128 | BINARY, ...length]), Buffer.alloc(masked ? 4 : 0), data]);
}

// The first MQTT packet in the bytes, if it is all there.
function firstPacket(bytes) {
  let size = 0;
  for (let at = 1; at < bytes.length; at++) {
    size += (bytes[at] & 127) << (7 * (at - 1));
    if (bytes[at] & 128) continue;
    if (bytes.length <= at + size) return null;
    const type = TYPES[bytes[0] >> 4];
    const topic = type === "publish" && bytes.toString("utf8", at + 3, at + 3 + bytes.readUInt16BE(at + 1));
    return { type, topic, size, bytes: bytes.subarray(0, at + 1 + size) };
  }
  return null;
}

// Passes on the HTTP handshake, and then gives each MQTT packet to `take`.
function readPackets(from, to, take) {
  let [greeted, frames, packets] = [false, Buffer.alloc(0), Buffer.alloc(0)];
  from.on("data", (chunk) => {
    frames = Buffer.concat([frames, chunk]);
    if (!greeted) {
      const end = frames.indexOf("\r\n\r\n") + 4;
      if (end < 4) return;
      to.write(frames.subarray(0, end));
      [greeted, frames] = [true, frames.subarray(end)];
    }
    let closing = false;
    for (let frame = firstFrame(frames); frame; frame = firstFrame(frames)) {
      frames = frames.subarray(frame.end);
      if (frame.kind <= BINARY) packets = Buffer.concat([packets, frame.data]);
      closing ||= frame.kind === CLOSE;
    }
    for (let packet = firstPacket(packets); packet; packet = firstPacket(packets)) {
      packets = packets.subarray(packet.bytes.length);
      take(packet);
    }
    if (closing) from.end();
  });
}

export class RelayProxy {
  drops = () => false; // given {type, topic, size, up}, where `up` is towards the relay
  delay = 0; // milliseconds, each way
  limit = Infinity; // messages that one client may publish in any second
  down = false;
  passed = [];
  dropped = [];
  #sockets = new Set();

  static async before(port) {
    const proxy = new RelayProxy();
    const server = createServer({ noDelay: true }, (client) => proxy.#serve(client, port));
    await once(server.listen(0, "127.0.0.1"), "listening");
    return Object.assign(proxy, { address: `ws://127.0.0.1:${server.address().port}` });
  }

  hangUp() {
    for (const socket of this.#sockets) socket.destroy();
  }

  #serve(client, port) {
    if (this.down) return client.destroy();
    const relay = connect({ port, host: "127.0.0.1", noDelay: true });
    let lately = [];
    const overLimit = ({ type, up }) => {
      if (type !== "publish" || !up) return false;
      lately = lately.filter((at) => performance.now() - at < 1000);
      return lately.length >= this.limit || !lately.push(performance.now());
    };
    for (const [from, to, up] of [[client, relay, true], [relay, client, false]]) {
      this.#sockets.add(from);
      from.on("error", () => {}).on("close", () => setTimeout(() => to.end(), this.delay));
      readPackets(from, to, ({ bytes, ...about }) => {
        const packet = { ...about, up };
        const lost = this.drops(packet) || overLimit(packet);
        (lost ? this.dropped : this.passed).push(packet);
        if (!lost) setTimeout(() => to.write(framed(bytes, up)), this.delay);
      });
    }
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [port, limit] = process.argv.slice(2).map(Number);
  console.log(Object.assign(await RelayProxy.before(port), { limit }).address);
}
