// Finds the elements that several modules need.
export const app = document.getElementById("app");
export const SCRIPT_URL = document.currentScript.src; // it differs from build to build

/** The app's elements that match, leaving out those in a screen that is mounted but not shown. */
export const $$ = (selector) =>
  [...app.querySelectorAll(selector)].filter((element) => !element.closest(".inactive"));
export const $ = (selector) => $$(selector)[0];

/** The open dialog or else the dock of a roll. Either takes the focus and the keys. */
export const openPrompt = () => $(".dialog") ?? $("#roll");

/** Has a screen reader read the text out. */
export function announce(text) {
  // A new node is read out even when its words are the same as the last.
  const line = Object.assign(document.createElement("p"), { textContent: text });
  document.getElementById("announcer").replaceChildren(line);
}

/** Runs `act`, and gives undefined if storage is full or blocked. Python reports that. */
export function tryStorage(act) {
  try {
    return act();
  } catch {}
}
