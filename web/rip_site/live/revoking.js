// Tells the phones of a revoked link that it has ended.
import { Connection } from "./connection.js";
import { GmKeys, LARGEST_FROM_PHONE, PING_MS } from "./protocol.js";

const LONGEST_WAIT_MS = 60_000; // The relay may be gone for good.

/** Leaves the notice on the link's relay, trying until it hears it back, and then calls `done`. */
export function announceRevoked({ seed, relay }, done) {
  const keys = new GmKeys(seed, relay);
  const notice = keys.write(keys.ended, {});
  const publish = () => connection.publish(keys.ended, notice, { retain: true });
  const clock = setInterval(publish, PING_MS);
  const connection = new Connection(relay, {
    largest: LARGEST_FROM_PHONE,
    longestWait: LONGEST_WAIT_MS,
    begin: () => ({ topics: [keys.ended] }),
    opened: publish,
    heard(_, payload) {
      if (payload.join() !== notice.join()) return;
      clearInterval(clock);
      connection.stop({ politely: true });
      done();
    },
  });
  connection.restart();
  return connection;
}
