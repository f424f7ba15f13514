// Live play is loaded only when it is first wanted.
let liveScript = null;
let liveTries = 0;

function goLive(orders) {
  keepAwakeForPhones(Boolean(orders.seed));
  if (!liveScript && (!orders.seed || (liveTries && !orders.claim))) return;
  // A browser remembers that a module failed to load, so each try has an address of its own.
  liveScript ??= import(new URL(`../../live/gm.js?${liveTries++}`, BUILD)).catch(() => {
    liveScript = null;
    send({ do: "live", news: { state: "unloaded", phones: [] } });
  });
  liveScript.then((script) => script?.follow(orders, send));
}
