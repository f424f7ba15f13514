// The GM's end runs in a worker, so that neither ciphers nor a flood of junk can hold up a tap.
import { Host } from "./host.js";
import { announceRevoked } from "./revoking.js";
import { takeOrders } from "./watchdog.js";

let host = null;
const revoking = new Map(); // by each link's seed, what tries its relays again

function revoke(link) {
  if (revoking.has(link.seed)) return;
  const done = () => postMessage({ news: { ended: link.seed } });
  revoking.set(link.seed, announceRevoked(link, done));
}

takeOrders({
  start({ seed, relay }) {
    host = new Host(seed, relay, (news) => {
      postMessage({ seed, news });
      // The network or the relay is back, so the others need not wait for their next try.
      if (news.state === "live") for (const tryNow of revoking.values()) tryNow();
    });
  },
  stop() {
    host?.stop();
    host = null;
  },
  revoke: ({ links }) => links.forEach(revoke),
  show: ({ views, seats }) => host?.show(views, seats),
  refuse: ({ refused }) => host?.refuse(refused),
  wake: () => host?.wake(),
});
