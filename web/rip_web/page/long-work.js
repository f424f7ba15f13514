// While Python does long work in slices, a cover takes the taps and shows the progress.
import { app } from "./dom.js";
import { send } from "./python.js";
import { morphContents } from "./regions.js";

const REVEAL_AFTER_MS = 150; // a shorter wait is better not shown at all

let work = null;

function addCover() {
  const cover = Object.assign(document.createElement("div"), { id: "working" });
  cover.addEventListener("click", ({ target }) => target.closest("button") && cancel());
  app.after(cover);
  app.setAttribute("aria-busy", "true");
  work = { cover, waiting: [], timer: setTimeout(revealCover, REVEAL_AFTER_MS) };
}

function revealCover() {
  clearTimeout(work.timer);
  work.focused = document.activeElement;
  work.cover.innerHTML = work.html;
  app.inert = true;
  work.cover.querySelector(".dialog").focus();
}

function cancel() {
  const button = work.cover.querySelector("button:enabled");
  if (button) send({ do: button.dataset.do });
}

/** With `atOnce`, the cover shows without the usual delay. */
export function showProgress(html, atOnce) {
  if (!work) addCover();
  if (app.inert && html !== work.html) morphContents(work.cover, html);
  work.html = html;
  if (atOnce && !app.inert) revealCover();
}

/** Returns whether there was any long work. */
export function hideProgress() {
  if (!work) return false;
  const { cover, timer, focused, waiting } = work;
  work = null;
  clearTimeout(timer);
  cover.remove();
  app.removeAttribute("aria-busy");
  app.inert = false;
  focused?.focus({ preventScroll: true });
  for (const act of waiting) queueMicrotask(() => afterWork(act));
  return true;
}

/** Runs `act` now or, during long work, once that has given its page. */
export const afterWork = (act) => (work ? work.waiting.push(act) : act());

// The page's shortcuts are off meanwhile.
function takeKey(event) {
  if (!work) return;
  event.stopImmediatePropagation();
  if (event.key === "Escape") cancel();
}
addEventListener("keydown", takeKey, { capture: true });
