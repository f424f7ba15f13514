// Guards play that is not saved against a reload, an update or a closed tab.
import { send } from "./python.js";

let hasUnsavedPlay = false;
const askFirst = (event) => event.preventDefault();

export function warnBeforeLeaving(unsaved) {
  hasUnsavedPlay = unsaved;
  if (unsaved) addEventListener("beforeunload", askFirst);
  else removeEventListener("beforeunload", askFirst);
}

/** Reloads into the new build, if Python can save everything first. */
export function updateApp() {
  send({ do: "before-update" });
  if (!hasUnsavedPlay) window.ripBoot.update();
}

// iOS never asks, so being hidden is the last chance to save.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && hasUnsavedPlay) send({ do: "refresh" });
});
