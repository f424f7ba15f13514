// Stores the last screen, so that the next visit can show it while Python starts.
import { app, SCRIPT_URL, tryStorage } from "../dom.js";
import { matchTheme } from "../theme.js";

export const SCREEN_KEY = "rip-table:screen";
const STORE_AFTER_MS = 250;

let unstored = null;
let recalled = null; // the stored screen's HTML, until the GM touches it

/** Stores it soon. A players' view is stored at once, lest a reload show the GM's screen. */
export function rememberScreen(fragment, getHtml) {
  if (!unstored) setTimeout(store, STORE_AFTER_MS);
  unstored = { fragment, getHtml };
  if (fragment.startsWith("#/players")) store();
}

function store() {
  if (!unstored) return;
  const { fragment, getHtml } = unstored;
  unstored = null;
  tryStorage(() => {
    localStorage.removeItem(SCREEN_KEY);
    localStorage.setItem(SCREEN_KEY, `${SCRIPT_URL}\n${fragment}\n${getHtml()}`);
  });
}

/** Shows the stored screen, if this build drew it and the address asks for no other. */
export function showLastScreen() {
  const stored = tryStorage(() => localStorage.getItem(SCREEN_KEY)) ?? "";
  const [build, fragment] = stored.split("\n", 2);
  if (build === SCRIPT_URL && (!location.hash || location.hash === fragment)) {
    recalled = stored.slice(build.length + fragment.length + 2);
    app.innerHTML = recalled;
    matchTheme();
  } else if (location.hash && location.hash !== "#/start") {
    app.replaceChildren();
  }
  document.body.classList.remove("recalling");
}

/** Whether the page shows just this HTML. Only the first answer can be yes. */
export function isRecalled(getHtml) {
  const same = recalled !== null && recalled === getHtml();
  recalled = null;
  return same;
}

for (const type of ["pointerdown", "keydown", "click", "input"])
  app.addEventListener(type, () => (recalled = null), { capture: true, once: true });
document.addEventListener("visibilitychange", () => document.hidden && store());
addEventListener("pagehide", store);
