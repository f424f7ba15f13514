// The players' page. Whoever wrote its link decides what it is sent, so it trusts none of it.
import "../../rip_web/page/double-taps.js";
import { watch } from "./watchdog.js";

const DEVICE_KEY = "rip-live:device";
const RETRY_MS = 3000;
const NEXT_QUESTION_MS = 700;
const TAGS =
  `b bdi br button dd div dl dt em h1 h2 h3 header i li main ol p section small span strong
  ul svg symbol use path circle ellipse line polygon polyline rect`.split(/\s+/);
const ATTRIBUTES = `class id dir role type disabled tabindex data-do data-span data-follow viewbox d
  x y x1 x2 y1 y2 cx cy r rx ry width height points opacity fill fill-rule stroke stroke-linecap
  stroke-linejoin vector-effect`.split(/\s+/);
// Nothing that runs, loads, leads elsewhere or takes typing. A reference stays within the page.
const HARMLESS = {
  ALLOWED_TAGS: TAGS,
  ALLOWED_ATTR: [...ATTRIBUTES, "href"],
  ADD_URI_SAFE_ATTR: ATTRIBUTES,
  ALLOWED_URI_REGEXP: /^#[\w-]+$/,
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};

const { DOMPurify, Idiomorph } = globalThis;
const app = document.getElementById("app");
const notices = [...document.querySelectorAll("[data-when]")];
const acting = () => app.querySelector("[data-follow] [aria-current]");
const pictures = document.getElementById("pictures");
// Its tokens change with the question, and not with the choice of defence.
const question = () => app.querySelector("#question .primary")?.dataset.do;
let resting = 0;
let shown = false;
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

// A picture is sent only once, so it is kept outside the view.
function keepPictures(view) {
  const held = new Set(Array.from(pictures.children, ({ id }) => id));
  const sent = [...view.querySelectorAll(".sprite > symbol")];
  pictures.append(...sent.filter(({ id }) => !held.has(id)));
  view.querySelector(".sprite")?.remove();
}

function show(html) {
  const [before, asked] = [acting()?.textContent, question()];
  const view = DOMPurify.sanitize(html, HARMLESS);
  keepPictures(view);
  Idiomorph.morph(app, [...view.childNodes], { morphStyle: "innerHTML" });
  if (acting()?.textContent !== before) acting()?.scrollIntoView({ block: "center" });
  // A question that takes another's place cannot be answered at once, by a tap meant for the first.
  if (asked && question() && question() !== asked) {
    clearTimeout(resting);
    document.body.dataset.resting = true;
    resting = setTimeout(() => delete document.body.dataset.resting, NEXT_QUESTION_MS);
  }
  document.body.dataset.shown = true;
  if (!shown) performance.mark("rip:ready");
  shown = true;
}

function report(state, sending = false) {
  if (state === "ended") app.replaceChildren();
  Object.assign(document.body.dataset, { state, sending, shown: app.hasChildNodes() });
  for (const notice of notices) notice.hidden = notice.dataset.when !== state;
}

let wakeLock = null;
async function keepAwake() {
  if (wakeLock?.released !== false)
    wakeLock = await navigator.wakeLock?.request().catch(() => null);
}

const ours = { createScriptURL: () => "live/guest-worker.js" };
const policy = globalThis.trustedTypes?.createPolicy("worker", ours) ?? ours;
const device = deviceSecret();
const order = (order, more) => worker.postMessage({ order, ...more });

function startWorker() {
  worker = watch(new Worker(policy.createScriptURL("")), {
    heard: ({ state, sending, html }) => (state ? report(state, sending) : show(html)),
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
app.addEventListener("click", (click) => {
  const control = click.target.closest("button[data-do]");
  const early = document.body.dataset.resting && control?.closest("#question");
  if (control && !early) order("tap", { action: control.dataset.do });
});
addEventListener("online", () => order("wake"));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  order("wake");
  keepAwake();
});
// Safari grants it only after a tap.
addEventListener("click", keepAwake);
keepAwake();
addEventListener("hashchange", () => location.reload());
