// Keyboard shortcuts. Each presses the control whose data-key names it.
import { $, $$, app, openPrompt } from "./dom.js";

const NOT_LATIN = /[^\p{ASCII}\p{Script=Latin}]/u;

// A Latin layout goes by the letter, wherever it lies. Any other goes by the key's place.
function letterOf({ key, code }) {
  return (NOT_LATIN.test(key) ? code.replace("Key", "") : key).toLowerCase();
}

function shortcutOf(event) {
  const { key, code, shiftKey } = event;
  if (event.ctrlKey || event.metaKey) {
    return { z: shiftKey ? "redo" : "undo", y: "redo" }[letterOf(event)];
  }
  // Some layouts, such as AZERTY, have other signs on the row of digits.
  return !shiftKey && /^Digit/.test(code) && !/\d/.test(key) ? code.at(-1) : key;
}

// A click leaves the focus on its button, though the GM has not chosen that button for Enter.
let clicked = new WeakSet();
function noteClicked({ target, detail }) {
  const button = target.closest("button");
  if (button && detail) clicked.add(button);
}
app.addEventListener("click", noteClicked, { capture: true });

// A roll has first claim on a key, and leaves only Undo, Redo and the list of keys to the page.
function controlFor(name) {
  const prompt = openPrompt();
  const passes = !$(".dialog") && ["undo", "redo", "?"].includes(name);
  const selector = `[data-key="${CSS.escape(name)}"]`;
  return prompt?.querySelector(selector) ?? (!prompt || passes ? $(selector) : null);
}

// The arrow keys move the focus up and down the turn order.
function stepThroughOrder(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || $(".dialog") || !event.target.matches("body, h1, #rows, #rows *, #dock *")) return;
  const targets = $$("#rows .target");
  const row = event.target.closest(".row") ?? $(".row[aria-current]");
  const next = targets[targets.findIndex((target) => target.parentElement === row) + step];
  if (!next) return;
  event.preventDefault();
  clicked = new WeakSet();
  next.focus();
}
addEventListener("keydown", stepThroughOrder);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Tab") clicked = new WeakSet();
  if (event.isComposing || event.altKey) return;
  const typing = target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
  if (typing && key !== "Escape") return;
  if (key === "Enter") {
    if (clicked.has(target) || event.repeat) event.preventDefault();
    else if (target.matches("button, a, summary, input")) return;
  }
  const name = shortcutOf(event);
  if (!name || event.repeat) return;
  const control = controlFor(name);
  if (control) {
    event.preventDefault();
    control.click();
  }
});
