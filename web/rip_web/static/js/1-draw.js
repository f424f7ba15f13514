// Shows what Python has drawn, keeping focus, scroll and history in step.
const app = document.getElementById("app");
const SCREEN_KEY = "rip-table:screen";
const BUILD = document.currentScript.src;
const $ = (selector) => app.querySelector(selector);

let opener = null; // what had the focus before a dialog opened
let spent = false; // the present history entry was a dialog's, now closed
let shownFragment = location.hash;

// A dialog covers the page, and a roll is a dock below it. Either takes the focus as it opens.
const asking = () => $(".dialog") ?? $("#roll");

function show(html) {
  const id = (selector) => $(selector)?.id;
  const state = () => ({
    screen: id("main"),
    asking: asking()?.id,
    acting: id(".row[aria-current]"),
    picked: id(".row.picked"),
  });
  const before = state();
  const focused = app.contains(document.activeElement) ? document.activeElement : null;
  const holdsBack = patch(app, html);
  const now = state();
  const moved = now.screen !== before.screen;
  const turned = now.acting !== before.acting;
  const opened = now.asking && now.asking !== before.asking;
  const retargeted = now.asking === "roll" && focused?.matches(".target");
  if ((now.asking && !before.asking) || retargeted) opener = focused;
  const invalid = $("[aria-invalid]");
  if (invalid && focused?.form === invalid.form) invalid.focus();
  else if (opened && asking().querySelector("[data-focus]"))
    asking().querySelector("[data-focus]").focus();
  // Reading the layout waits for the frame, so that the browser works it out only once.
  else if (focused) requestAnimationFrame(() => keepFocus(moved || turned, opened || retargeted));
  const scroll = now.asking === "roll" ? showRoll : (turned || moved) && showTargets;
  const steps = holdsBack ? [scroll, letInThoseInView, scroll] : [scroll];
  for (const step of steps.filter(Boolean)) requestAnimationFrame(step);
  matchTheme();
  keepAwake();
}

function keepFocus(moved, opened) {
  const active = document.activeElement;
  const usable = app.contains(active) && !active.closest("[inert]") && !active.disabled;
  if (usable && !(opened && !asking()?.contains(active))) return;
  const back = !moved && opener?.isConnected && !opener.disabled ? opener : null;
  (asking() ?? back ?? $("#rows") ?? $("h1"))?.focus({ preventScroll: true });
}

// The dock names the actor, so where not all fit, the first targets come before the acting row.
function showTargets() {
  const rows = app.querySelectorAll(".row.enemy");
  for (const row of [rows[rows.length - 1], $(".row[aria-current]"), rows[0]])
    row?.scrollIntoView({ block: "nearest" });
}

// The list has shrunk, and with large text the dock itself may scroll.
function showRoll() {
  $(".row.picked")?.scrollIntoView({ block: "nearest" });
  const dock = $("#roll");
  if (dock) dock.scrollTop = dock.scrollHeight;
}

// What lies outside the app follows its theme: the page's ground and the browser's own bars.
function matchTheme() {
  const theme = $("#theme")?.dataset.theme;
  const root = document.documentElement;
  if (!theme || theme === root.dataset.theme) return;
  root.dataset.theme = theme;
  for (const meta of document.querySelectorAll("meta[name=theme-color]")) {
    meta.dataset.scheme ??= meta.media;
    const chosen = meta.dataset.scheme.includes(theme) ? "all" : "not all";
    meta.media = theme === "system" ? meta.dataset.scheme : chosen;
  }
}

// Safari lays the keyboard over the page, where others shrink the page.
function fitKeyboard() {
  const { height, offsetTop, scale } = visualViewport;
  const covered = scale === 1 ? Math.max(0, innerHeight - height - offsetTop) : 0;
  $(".dialog")?.style.setProperty("margin-bottom", covered ? `${covered}px` : "");
  $(".dialog")?.style.setProperty("max-height", covered ? `${height}px` : "");
}
for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, fitKeyboard);

// A closed dialog's entry is reused or stepped over. history.back() would race the next tap.
function track({ fragment, history: step }) {
  shownFragment = fragment;
  if (fragment === location.hash && step === "replace") return;
  const method = step === "push" && !spent ? "pushState" : "replaceState";
  spent = step === "close";
  try {
    history[method](null, "", fragment);
  } catch {
    // Safari rations history calls; the next frame catches up.
  }
}

function announce(text) {
  // A new node is read out even when its words are the same as the last.
  const line = Object.assign(document.createElement("p"), { textContent: text });
  document.getElementById("announcer").replaceChildren(line);
}

// The last screen is kept, so that the next visit can show it while Python starts.
let unremembered = null;
function remember() {
  if (!unremembered) return;
  const { fragment, html } = unremembered;
  unremembered = null;
  try {
    localStorage.removeItem(SCREEN_KEY);
    localStorage.setItem(SCREEN_KEY, `${BUILD}\n${fragment}\n${html}`);
  } catch {
    // Python reports a full or blocked store.
  }
}

function recall() {
  let kept = "";
  try {
    kept = localStorage.getItem(SCREEN_KEY) ?? "";
  } catch {
    // As above.
  }
  const [build, fragment] = kept.split("\n", 2);
  if (build === BUILD && (!location.hash || location.hash === fragment)) {
    app.innerHTML = kept.slice(build.length + fragment.length + 2);
    matchTheme();
  } else if (location.hash && location.hash !== "#/start") {
    app.replaceChildren();
  }
  document.body.classList.remove("recalling");
}

function present(frame) {
  if (frame.fault) console.error(frame.fault);
  if (frame.html === null) return;
  show(frame.html);
  track(frame);
  document.title = frame.title;
  // The last announcement may hold a secret.
  if (frame.announcement || /^#\/(players|tv)/.test(frame.fragment)) announce(frame.announcement);
  afterSaving(frame);
  if (frame.remember) {
    if (!unremembered) setTimeout(remember, 250);
    unremembered = frame;
    if (frame.fragment.startsWith("#/players")) remember();
  }
}

recall();
