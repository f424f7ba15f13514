// The GM's end runs in a worker, so that neither ciphers nor a flood of junk can hold up a tap.
import { Host } from "./host.js";
import { announceRevoked } from "./revoking.js";
import { takeOrders } from "./watchdog.js";

let host = null;
const revoking = new Map(); // a connection for each link's seed, or null once it is done

function revoke(link) {
  if (revoking.has(link.seed)) return;
  const done = () => {
    revoking.set(link.seed, null);
    postMessage({ news: { ended: link.seed } });
  };
  revoking.set(link.seed, announceRevoked(link, done));
}

takeOrders({
  start({ seed, relay }) {
    host = new Host(seed, relay, (news) => {
      postMessage({ seed, news });
      // The network or the relay is back, so the others need not wait for their next try.
      if (news.state === "live")
        for (const other of revoking.values()) if (other && !other.open) other.restart();
    });
  },
  stop() {
    host?.stop();
    host = null;
  },
  revoke: ({ links }) => links.forEach(revoke),
  show: ({ views, seats }) => host?.show(views, seats),
  wake: () => host?.wake(),
});
