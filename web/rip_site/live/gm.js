// Joins the GM's page to the worker. The page loads this once players are invited.
import { afterPaint, nextTask } from "../../rip_web/page/paint.js";
import { watch } from "./watchdog.js";

const LONG_SLEEP_MS = 5000;

const tabs = new BroadcastChannel("rip-table live");
let worker = null;
let tell = null; // sends news to Python
let table = null; // the seed and relay that Python wants live
let since = 0; // when this tab took over from the others, or 0 while another has the table
let asking = false;

function startWorker() {
  const lost = (state) => {
    const wasLive = since;
    worker = null;
    since = 0;
    if (wasLive) tell({ state, phones: [] });
    return wasLive;
  };
  worker = watch(new Worker(new URL("host-worker.js", import.meta.url)), {
    heard: ({ seed, news }) => (news.ended || (since && seed === table.seed)) && tell(news),
    unloaded: () => lost("unloaded"),
    frozen: () => lost("unreachable") && start(),
  });
}

function start() {
  if (!table || since) return;
  if (!worker) startWorker();
  since = Date.now();
  tabs.postMessage({ seed: table.seed, since });
  worker.postMessage({ order: "start", ...table });
  tell({ state: "connecting", phones: [], afresh: true });
}

function stop() {
  if (since) worker.postMessage({ order: "stop" });
  since = 0;
}

// Another tab that has this table open may then take over.
function leave() {
  if (since) tabs.postMessage({ seed: table.seed, since: 0 });
  stop();
}

// One tab speaks for a table: the one that was last opened or used.
tabs.onmessage = ({ data }) => {
  if (data.seed !== table?.seed) return;
  if (!data.since) return start();
  if (!since || data.since < since) return;
  stop();
  tell({ state: "elsewhere", phones: [] });
};
addEventListener("pageshow", start);
addEventListener("pagehide", leave);

// A phone that wakes often has a dead socket that still looks open.
let hiddenAt = 0;
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = Date.now();
  else if (!since) start();
  else if (Date.now() - hiddenAt > LONG_SLEEP_MS) worker.postMessage({ order: "wake" });
});

// The players' page has no room for every picture, so a view brings those that it uses.
function withPictures(html) {
  const ids = new Set(Array.from(html.matchAll(/href="#([a-z][\w-]*)"/g), ([, id]) => id));
  const pictures = [...ids].flatMap(
    (id) => document.querySelector(`symbol#${id}`)?.outerHTML ?? [],
  );
  return { html, pictures };
}

// The GM sees the result of a tap before any view is drawn.
async function askForViews(afterTap) {
  if (asking) return;
  asking = true;
  await (afterTap ? afterPaint() : nextTask());
  asking = false;
  if (since) tell({ draw: true });
}

export function follow({ seed, relay, revoked, claim, views, seats, refused, more }, send) {
  tell = (news) => send({ do: "live", news });
  if (seed !== (table?.seed ?? "") || (seed && relay !== table.relay)) {
    if (revoked?.some((link) => link.seed === table?.seed)) stop();
    else leave();
    table = seed ? { seed, relay } : null;
  }
  if (claim) start();
  if (!since) return;
  if (revoked.length) worker.postMessage({ order: "revoke", links: revoked });
  if (refused) worker.postMessage({ order: "refuse", refused });
  if (views) {
    const whole = Object.entries(views).map(([seat, html]) => [seat, html && withPictures(html)]);
    worker.postMessage({ order: "show", views: Object.fromEntries(whole), seats });
  }
  if (more) askForViews(claim);
}
