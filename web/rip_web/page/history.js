// Keeps the browser's history in step with the screen and the dialog that are shown.
import { send } from "./python.js";

let shownFragment = location.hash;
// A closed dialog's entry is reused or stepped over, since history.back() would race the next tap.
let entryIsOfClosedDialog = false;

export const currentAddress = () => encodeURIComponent(location.hash);

/** `change` is "push", "replace", or "close" when a dialog has closed. */
export function updateHistory(fragment, change) {
  shownFragment = fragment;
  if (fragment === location.hash && change === "replace") return;
  const method = change === "push" && !entryIsOfClosedDialog ? "pushState" : "replaceState";
  entryIsOfClosedDialog = change === "close";
  try {
    history[method](null, "", fragment);
  } catch {
    // Safari limits how often these may be called. The next frame catches up.
  }
}

addEventListener("popstate", () => {
  const stepOver = entryIsOfClosedDialog && location.hash === shownFragment;
  entryIsOfClosedDialog = false;
  if (stepOver) history.back();
  else send({ do: `visit?at=${currentAddress()}` });
});
