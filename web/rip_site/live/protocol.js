// The link, the keys and the envelopes of live play. docs/live.md says what each is for.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce } from "@noble/ciphers/utils.js";
import { ed25519, x25519 } from "@noble/curves/ed25519.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, randomBytes } from "@noble/hashes/utils.js";
import { Recent } from "./recent.js";

export const LARGEST_FROM_GM = 16_000;
export const MOST_PIECES = 64;
export const LARGEST_FROM_PHONE = 2 * 1024;
export const PING_MS = 4000;
export const SILENCE_MS = 10_000;
export const LARGEST_VIEW = 1024 * 1024; // once inflated
export const VIEWS_KEPT = 8; // by both ends, for later ones to be written as changes from
const MOST_RELAYS = 4;
const STREAM_PATIENCE_MS = 3000;
const PADDED_TO = 512;
const KEY = 32;
const SIGNATURE = 64;
const ENVELOPE = 145; // two nonces, two tags, a signature and a newline
const LONGEST_HEADER = 256;
const VISIT_ID = 12;
const LABEL = VISIT_ID + 2; // of a message in a bundle: its visit and its length
const NEWLINE = 10;
const NOTHING = new Uint8Array();
export const SMALLEST_FROM_GM = PADDED_TO + ENVELOPE;

// A page checks too few signatures to repay the default table, which would slow its start.
ed25519.Point.BASE.precompute(4);

const utf8 = (text) => new TextEncoder().encode(text);
const textOf = (bytes) => new TextDecoder().decode(bytes);
const derive = (secret, purpose, length = KEY) =>
  hkdf(sha512, secret, undefined, utf8(`rip-table live 1 ${purpose}`), length);
const checksum = (text) => bytesToHex(derive(utf8(text), "checksum", 4));

export const randomId = (length = 12) => bytesToHex(randomBytes(length));

// Bound to its topic, so that a message cannot be moved to another.
const cipher = (key, topic) => managedNonce(xchacha20poly1305)(key, utf8(topic));

function pack(header, body = NOTHING) {
  const json = utf8(JSON.stringify(header));
  const padding = " ".repeat(PADDED_TO - ((json.length + body.length) % PADDED_TO));
  return concatBytes(json, utf8(`${padding}\n`), body);
}

function unpack(bytes) {
  const end = bytes.indexOf(NEWLINE);
  return { ...JSON.parse(textOf(bytes.subarray(0, end))), body: bytes.subarray(end + 1) };
}

// Whatever is wrong with a message, it is only dropped.
function orNull(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

// What everyone with the link knows.
class Room {
  constructor(secret, gmPublic, relays) {
    const both = concatBytes(secret, gmPublic);
    const name = bytesToHex(derive(both, "topic", 16));
    Object.assign(this, { secret, gmPublic, relays, name, key: derive(both, "room") });
    this.toGm = `${name}/0`;
    this.toAll = `${name}/1`;
    this.ended = `${name}/2`;
    this.toSeveral = `${name}/4`;
  }

  toVisit(visit) {
    return `${this.name}/3/${visit}`;
  }

  pairKey(mine, theirs) {
    return derive(concatBytes(x25519.getSharedSecret(mine, theirs), this.key), "pair");
  }
}

export class GmKeys extends Room {
  #signing;
  #agreeing;

  /** `relay` is one address, or several with spaces between. */
  constructor(seed, relay) {
    const signing = derive(hexToBytes(seed), "signing");
    super(derive(hexToBytes(seed), "link", 16), ed25519.getPublicKey(signing), relay.split(" "));
    this.#signing = signing;
    this.#agreeing = ed25519.utils.toMontgomerySecret(signing);
    this.known = new Recent(100); // pair keys, by phone
  }

  // In hexadecimal, which no chat app takes for formatting.
  get fragment() {
    const text = [this.secret, this.gmPublic, ...this.relays.map(utf8)].map(bytesToHex).join("-");
    return `${text}-${checksum(text)}`;
  }

  // For one phone if given its key, and otherwise for all.
  write(topic, header, pair, body) {
    const packed = pack(header, body);
    const inner = pair ? cipher(pair, topic).encrypt(packed) : packed;
    const signature = ed25519.sign(concatBytes(utf8(topic), inner), this.#signing);
    return cipher(this.key, topic).encrypt(concatBytes(signature, inner));
  }

  read(payload) {
    return orNull(() => {
      const outer = cipher(this.key, this.toGm).decrypt(payload);
      const theirs = outer.subarray(0, KEY);
      const phone = bytesToHex(theirs);
      if (!this.known.has(phone)) this.known.set(phone, this.pairKey(this.#agreeing, theirs));
      const pair = this.known.get(phone);
      return { ...unpack(cipher(pair, this.toGm).decrypt(outer.subarray(KEY))), phone, pair };
    });
  }
}

export class PhoneKeys extends Room {
  #public;
  #pair;

  // Null if the link is cut short or is not one of ours.
  static from(fragment, device) {
    return orNull(() => {
      const [, text, sum] = fragment.match(/^([\da-f]{32}-[\da-f]{64}(?:-[\da-f]+)+)-([\da-f]{8})/);
      const [secret, gmPublic, ...addresses] = text.split("-").map(hexToBytes);
      const relays = addresses.map(textOf);
      const sound = relays.length <= MOST_RELAYS && relays.every((url) => /^wss?:\/\//.test(url));
      return sound && sum === checksum(text)
        ? new PhoneKeys(secret, gmPublic, relays, device)
        : null;
    });
  }

  constructor(secret, gmPublic, relays, device) {
    super(secret, gmPublic, relays);
    const mine = derive(hexToBytes(device), `phone ${this.name}`);
    this.#public = x25519.getPublicKey(mine);
    this.#pair = this.pairKey(mine, ed25519.utils.toMontgomery(gmPublic));
  }

  write(header) {
    const inner = cipher(this.#pair, this.toGm).encrypt(pack(header));
    return cipher(this.key, this.toGm).encrypt(concatBytes(this.#public, inner));
  }

  read(topic, payload) {
    return orNull(() => {
      const outer = cipher(this.key, topic).decrypt(payload);
      const inner = outer.subarray(SIGNATURE);
      const signed = concatBytes(utf8(topic), inner);
      if (!ed25519.verify(outer.subarray(0, SIGNATURE), signed, this.gmPublic)) return null;
      const forAll = topic === this.toAll || topic === this.ended;
      return unpack(forAll ? inner : cipher(this.#pair, topic).decrypt(inner));
    });
  }
}

/** Cuts a deflated view into as few pieces as fit in messages of `largest` bytes. */
export function cut(bytes, largest) {
  const size = Math.floor((largest - ENVELOPE) / PADDED_TO) * PADDED_TO - LONGEST_HEADER;
  const length = Math.ceil(bytes.length / size);
  return Array.from({ length }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}

export const sizeInBundle = (message) => LABEL + message.length;

/** Joins sealed messages for several visits, so that the relay counts them as one. */
export function bundle(messages) {
  const labelled = ({ visit, message }) =>
    concatBytes(hexToBytes(visit), Uint8Array.of(message.length >> 8, message.length), message);
  return concatBytes(...messages.map(labelled));
}

/** The message in a bundle for this visit, if there is one. */
export function unbundle(bytes, visit) {
  for (let at = 0; at + LABEL <= bytes.length; ) {
    const end = at + LABEL + (bytes[at + VISIT_ID] << 8) + bytes[at + VISIT_ID + 1];
    if (bytesToHex(bytes.subarray(at, at + VISIT_ID)) === visit)
      return bytes.subarray(at + LABEL, end);
    at = end;
  }
  return null;
}

// The bytes are written straight to the stream, because Safari can fail to read a Blob.
async function transform(bytes, { readable, writable }) {
  const writer = writable.getWriter();
  // The reader gets the same error.
  Promise.all([writer.write(bytes), writer.close()]).catch(() => {});
  const reader = readable.getReader();
  const chunks = [];
  let timer = 0;
  const stalled = new Promise((_, fail) => {
    timer = setTimeout(() => fail(new Error("The stream has stalled")), STREAM_PATIENCE_MS);
  });
  try {
    for (let size = 0; size <= LARGEST_VIEW; size += chunks.at(-1).length) {
      const { done, value } = await Promise.race([reader.read(), stalled]);
      if (done) return concatBytes(...chunks);
      chunks.push(value);
    }
    await reader.cancel();
    throw new RangeError("The view is too large");
  } finally {
    clearTimeout(timer);
  }
}

export const deflate = async (html) => transform(utf8(html), new CompressionStream("deflate"));

export const inflate = async (pieces) =>
  textOf(await transform(concatBytes(...pieces), new DecompressionStream("deflate")));
