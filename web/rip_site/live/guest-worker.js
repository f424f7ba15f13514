// A phone's end runs in a worker, so that it starts while the page is drawn and junk never jams it.
import { Guest } from "./guest.js";
import { PhoneKeys } from "./protocol.js";
import { takeOrders } from "./watchdog.js";

let guest = null;

const show = (html) => postMessage({ html });
const report = (state, sending) => postMessage({ state, sending });
const refuse = (refused) => postMessage({ refused });

takeOrders({
  join({ fragment, device }) {
    const keys = PhoneKeys.from(fragment, device);
    if (keys) guest = new Guest(keys, { show, report, refuse });
    else report("bad-link", false);
  },
  tap: ({ action, text }) => guest?.tap(action, text),
  wake: () => guest?.wake(),
});
