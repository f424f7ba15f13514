// The players' page: it joins the view to the worker, says how the connection is, and keeps a copy.
import "../../rip_web/page/double-taps.js";
import { keepCopy, readCopy, wipeCopy } from "./copy.js";
import { app, show, typedText, wholeView } from "./view.js";
import { watch } from "./watchdog.js";

const DEVICE_KEY = "rip-live:device";
const SCRIPTS = { worker: "live/guest-worker.js", offline: "live-sw.js" };
const RETRY_MS = 3000;
const REFUSAL_MS = 5000;
const KEEP_AFTER_MS = 500;
const MINUTE = 60_000;
const SPANS = { day: 24 * 60 * MINUTE, hour: 60 * MINUTE, minute: MINUTE };

const page = document.body.dataset;
const notices = [...document.querySelectorAll("[data-when]")];
const ages = [...document.querySelectorAll(".live-age")];
const refusal = document.getElementById("refusal");
const ours = { createScriptURL: (name) => SCRIPTS[name] };
const policy = globalThis.trustedTypes?.createPolicy("worker", ours) ?? ours;
let shown = false;
let trueAt = 0; // when the view on show was last known to be the GM's latest
let keptAt = 0;
let keeping = 0;
let refusing = 0;
let worker = null;

// One secret for all links, so that no link can fill the storage that the GM's saves share.
function deviceSecret() {
  const fresh = [...crypto.getRandomValues(new Uint8Array(64))]
    .map((n) => (n % 16).toString(16))
    .join("");
  try {
    if (!/^[\da-f]{64}$/.test(localStorage.getItem(DEVICE_KEY)))
      localStorage.setItem(DEVICE_KEY, fresh);
    return localStorage.getItem(DEVICE_KEY);
  } catch {
    return fresh; // The hero is then held only until a reload.
  }
}

function sayAge() {
  const age = Date.now() - trueAt;
  const [unit, span] = Object.entries(SPANS).find(([, span]) => age >= span) ?? [];
  const count = Math.round(age / span);
  const words = unit ? `It is ${count} ${unit}${count > 1 ? "s" : ""} old.` : "";
  for (const element of ages) if (element.textContent !== words) element.textContent = words;
}

// Only a hero's view has tabs, and only that is worth opening offline.
function keep() {
  clearTimeout(keeping);
  keptAt = trueAt;
  if (!app.querySelector("[data-tab]")) return wipeCopy();
  keepCopy(wholeView(), trueAt);
  navigator.serviceWorker
    ?.register(policy.createScriptURL("offline"), { scope: "live" })
    .catch(() => null);
}

function showView({ html, at }, { isCopy }) {
  trueAt = at;
  show(html);
  Object.assign(page, { shown: true, copy: isCopy });
  sayAge();
  // Or "Connecting…" would push the first view down until the state that follows it arrives.
  if (!shown && !isCopy) for (const notice of notices) notice.hidden = true;
  if (!shown) performance.mark("rip:ready");
  shown = true;
  clearTimeout(keeping);
  if (!isCopy) keeping = setTimeout(keep, KEEP_AFTER_MS);
}

function report(state, sending = false) {
  if (state === "ended") {
    app.replaceChildren();
    keep();
  } else if (state === "live") {
    trueAt = Date.now();
    if (trueAt - keptAt > MINUTE) keep();
  }
  Object.assign(page, { state, sending, shown: app.hasChildNodes() });
  for (const notice of notices) notice.hidden = notice.dataset.when !== state;
  sayAge();
}

/** Says why a tap did nothing: in the GM's words, or in the page's own for that `reason`. */
function refuse({ reason, words }) {
  clearTimeout(refusing);
  refusal.textContent = words || refusal.dataset[reason];
  refusal.hidden = false;
  refusing = setTimeout(() => refusal.toggleAttribute("hidden", true), REFUSAL_MS);
}

let wakeLock = null;
async function keepAwake() {
  if (wakeLock?.released !== false)
    wakeLock = await navigator.wakeLock?.request().catch(() => null);
}

const device = deviceSecret();
const order = (order, more) => worker.postMessage({ order, ...more });

function startWorker() {
  worker = watch(new Worker(policy.createScriptURL("worker")), {
    heard({ state, sending, html, refused }) {
      if (state) report(state, sending);
      else if (refused) refuse(refused);
      else showView({ html, at: Date.now() }, { isCopy: false });
    },
    unloaded() {
      report(shown ? "unreachable" : "unloaded");
      if (shown) setTimeout(startWorker, RETRY_MS);
    },
    frozen() {
      report("connecting");
      startWorker();
    },
  });
  order("join", { fragment: location.hash.slice(1).toLowerCase(), device });
}

startWorker();
readCopy().then((copy) => {
  if (copy && !shown && page.state !== "ended") showView(copy, { isCopy: true });
});
setInterval(sayAge, MINUTE);
app.addEventListener("click", (click) => {
  const control = click.target.closest("button[data-do]");
  if (!control || (page.resting && control.closest("#question"))) return;
  refusal.hidden = true;
  if (page.copy === "true") refuse({ reason: "away" });
  else order("tap", { action: control.dataset.do, text: typedText() });
});
addEventListener("online", () => order("wake"));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return page.copy === "false" && keep();
  order("wake");
  keepAwake();
});
// Safari grants it only after a tap.
addEventListener("click", keepAwake);
keepAwake();
addEventListener("hashchange", () => location.reload());
// A new build has been stored, and the GM's views may need it.
if (navigator.serviceWorker?.controller?.scriptURL.endsWith(SCRIPTS.offline))
  navigator.serviceWorker.oncontrollerchange = () => location.reload();
