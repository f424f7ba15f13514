// Loads live play's script when it is first wanted, and passes Python's orders to it.
import { SCRIPT_URL } from "./dom.js";
import { send } from "./python.js";
import { keepAwakeForPhones } from "./wake-lock.js";

let script = null;
let tries = 0;

export function followLiveOrders(orders) {
  keepAwakeForPhones(Boolean(orders.seed));
  if (!script && (!orders.seed || (tries && !orders.claim))) return;
  // A browser remembers that a module failed to load, so each try has an address of its own.
  script ??= import(new URL(`../../live/gm.js?${tries++}`, SCRIPT_URL)).catch(() => {
    script = null;
    send({ do: "live", news: { state: "unloaded", phones: [] } });
  });
  script.then((loaded) => loaded?.follow(orders, send));
}
