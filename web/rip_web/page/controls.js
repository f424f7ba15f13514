// Sends taps, typing and picks to Python. A control's data-do is "action?arguments".
import { $, app } from "./dom.js";
import { isConnected, postpone, runPostponed, send } from "./python.js";
import { markAltered } from "./regions.js";

const LARGEST_UPLOAD = 32e6; // Python refuses far less; this only spares reading a film
const CLICK_PATIENCE_MS = 50; // a press may end without a click

// Made while Python was starting.
let earlyTap = null;
let earlyTyping = null;

/** The form's name and values, as a part of a message. */
function fieldsOf(form) {
  if (!form) return {};
  const fields = {};
  for (const control of form.querySelectorAll("[name]")) {
    const { name, type, checked, value } = control;
    if (type === "checkbox" && control.hasAttribute("value")) {
      fields[name] ??= [];
      if (checked) fields[name].push(value);
    } else if (type === "checkbox") fields[name] = checked ? "1" : "0";
    else if (type !== "radio" || checked) fields[name] = value;
  }
  return { form: form.dataset.form, fields };
}

/** Sends an action, with the fields of any form round the control. */
export function tap(control, action, upload) {
  const message = { do: action, ...fieldsOf(control.closest("form")) };
  if (isConnected()) return send(message, upload);
  // Only the latest tap waits: the GM made them all looking at the same screen.
  $(".queued")?.classList.remove("queued");
  control.classList.add("queued");
  earlyTap = [message, upload];
}

/** An early tap counts only if Python has found the screen that it was made on. */
export function sendEarlyInput(isSameScreen) {
  if (earlyTyping) send({ ...earlyTyping, do: "refresh" });
  if (earlyTap && isSameScreen()) send(...earlyTap);
}

app.addEventListener("click", (event) => {
  const control = event.target.closest("button[data-do], svg [data-do], .scrim");
  if (control) {
    event.preventDefault();
    tap(control, control.dataset.do);
  }
});

// A touch gets `:active` only after a pause or as it lifts, in case it is the start of a scroll, and
// that paint would hold up the tap. Where nothing scrolls, the button is marked at once.
let pressed = null;
function markPressed(button) {
  pressed?.removeAttribute("data-pressed");
  pressed = button;
  pressed?.setAttribute("data-pressed", "");
}
app.addEventListener("pointerdown", ({ target }) =>
  markPressed(target.closest(":is(.bar, .dock .buttons, .roll-entry) button")),
);
const unmark = () => markPressed(null);
for (const type of ["click", "pointercancel"]) addEventListener(type, unmark, { capture: true });
addEventListener("pointerup", () => setTimeout(unmark, CLICK_PATIENCE_MS));

app.addEventListener("submit", (event) => {
  event.preventDefault();
  tap(event.submitter ?? event.target, event.target.dataset.submit);
});

// Enter makes a new line in a box, so there Ctrl+Enter sends.
app.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key !== "Enter" || !(ctrlKey || metaKey) || target.localName !== "textarea") return;
  runPostponed();
  target.form?.querySelector("[data-sends]")?.click();
});

/** Patching compares attributes, so they must follow what is typed. */
function copyValuesToAttributes(form) {
  for (const control of form.querySelectorAll("input[name], textarea, select[name] option")) {
    if (control.localName === "option") control.toggleAttribute("selected", control.selected);
    else if (/checkbox|radio/.test(control.type))
      control.toggleAttribute("checked", control.checked);
    else if (control.defaultValue !== control.value) control.defaultValue = control.value;
  }
  markAltered(form);
}

function sendTyping({ target, isComposing }) {
  if (!target.form) return;
  copyValuesToAttributes(target.form);
  const redraws = "live" in target.form.dataset && !isComposing && !target.dataset.change;
  const message = { do: redraws ? "refresh" : "typed", ...fieldsOf(target.form) };
  if (isConnected()) send(message);
  else earlyTyping = message;
}

// Text from an input method may arrive as an event for each line. Only the last is sent.
let lastTypedIn = null;
app.addEventListener("input", (event) => {
  if (event.target !== lastTypedIn) runPostponed();
  lastTypedIn = event.target;
  if (isConnected() && event.target.localName === "textarea") postpone(() => sendTyping(event));
  else sendTyping(event);
});

app.addEventListener("compositionend", ({ target }) => {
  if (target.form && "live" in target.form.dataset)
    send({ do: "refresh", ...fieldsOf(target.form) });
});

function sendPick(control, action) {
  const value = encodeURIComponent(control.value);
  // A menu with no name only picks, and goes back to what Python drew.
  if (!control.name) {
    const drawn = [...control.options].findIndex((option) => option.defaultSelected);
    control.selectedIndex = Math.max(0, drawn);
  }
  tap(control, `${action}${action.includes("?") ? "&" : "?"}value=${value}`);
}

async function sendFile(input, action) {
  const [file] = input.files;
  if (file) tap(input, action, new Uint8Array(await file.slice(0, LARGEST_UPLOAD).arrayBuffer()));
  input.value = "";
}

app.addEventListener("change", ({ target }) => {
  const action = target.dataset.change;
  if (action) (target.type === "file" ? sendFile : sendPick)(target, action);
});
