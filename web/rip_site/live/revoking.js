// Tells the phones of a revoked link that it has ended.
import { Connection } from "./connection.js";
import { GmKeys, LARGEST_FROM_PHONE, PING_MS } from "./protocol.js";

const LONGEST_WAIT_MS = 60_000; // The relay may be gone for good.

/**
 * Leaves the notice on each of the link's relays, trying until it hears it back, and calls `done`
 * once all have it. Returns a function that tries the others again at once.
 */
export function announceRevoked({ seed, relay }, done) {
  const keys = new GmKeys(seed, relay);
  const notice = keys.write(keys.ended, {});
  const publish = (connection) => connection.publish(keys.ended, notice, { retain: true });
  const untold = new Set();
  const clock = setInterval(() => untold.forEach(publish), PING_MS);
  for (const address of keys.relays) {
    const connection = new Connection(address, {
      largest: LARGEST_FROM_PHONE,
      longestWait: () => LONGEST_WAIT_MS,
      begin: () => ({ topics: [keys.ended] }),
      opened: () => publish(connection),
      heard(_, payload) {
        if (payload.join() !== notice.join()) return;
        connection.stop({ politely: true });
        untold.delete(connection);
        if (untold.size) return;
        clearInterval(clock);
        done();
      },
    });
    untold.add(connection);
  }
  const tryNow = () => {
    for (const connection of untold) if (!connection.open) connection.restart();
  };
  tryNow();
  return tryNow;
}
