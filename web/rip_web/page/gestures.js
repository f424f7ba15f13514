// What only the browser can do: dragging, holding, the clipboard and the share sheet.
import { tap } from "./controls.js";
import { $, announce, app } from "./dom.js";
import { updateApp } from "./leaving.js";
import { markAltered } from "./regions.js";

// These must run straight from the tap, or browsers refuse them.
const BROWSER_ACTIONS = {
  async copy(button) {
    const box = $(button.dataset.box ?? "#link");
    box.select();
    // Plain HTTP has no clipboard API.
    const copied = await (navigator.clipboard?.writeText(box.value).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    button.textContent = copied ? "Copied" : "Copy the selected text";
    markAltered(button);
    announce(button.textContent);
  },
  async paste(button) {
    const box = $(button.dataset.box);
    const text = await navigator.clipboard?.readText?.().catch(() => "");
    box.focus();
    if (!text) return announce("Nothing was pasted. Paste into the box itself.");
    box.value = [box.value.trimEnd(), text].filter(Boolean).join("\n");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  },
  print: () => print(),
  send: () => navigator.share({ url: $("#link").value }).catch(() => {}),
  window: (button) => open(button.dataset.url, "rip-table-players", "popup,width=960,height=600"),
  update: updateApp,
};
document.documentElement.classList.toggle("can-share", "share" in navigator);
app.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-browser]");
  if (button) BROWSER_ACTIONS[button.dataset.browser](button);
});

// A button with data-hold acts only once it has been held down for a while.
const HOLD_MS = 1200;
let holding = 0;
function hold(event) {
  const button = event.target.closest("[data-hold]");
  if (!button || holding || (event.key && ![" ", "Enter"].includes(event.key))) return;
  button.classList.add("held");
  holding = setTimeout(() => tap(button, button.dataset.hold), HOLD_MS);
}
function letGo() {
  if (!holding) return;
  clearTimeout(holding);
  holding = 0;
  $(".held")?.classList.remove("held");
}
for (const type of ["pointerdown", "keydown"]) app.addEventListener(type, hold);
for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) addEventListener(type, letGo);
app.addEventListener("contextmenu", (event) => {
  if (event.target.closest("[data-hold]")) event.preventDefault();
});

// A handle with data-drag moves its item to another position in the list.
app.addEventListener("pointerdown", (start) => {
  const handle = start.target.closest("[data-drag]");
  if (!handle) return;
  const row = handle.closest("li");
  const rows = [...row.parentElement.children];
  const middles = rows
    .map((other) => other.getBoundingClientRect())
    .map((box) => box.y + box.height / 2);
  const from = rows.indexOf(row);
  const place = (y) => middles.filter((middle, index) => index !== from && middle < y).length;
  const dragging = new AbortController();
  const { signal } = dragging;
  const drop = (event) => {
    dragging.abort();
    row.style.transform = "";
    row.classList.remove("dragged");
    const to = place(event.y);
    if (event.type === "pointerup" && to !== from)
      tap(handle, `${handle.dataset.drag}&position=${to}`);
  };
  handle.setPointerCapture(start.pointerId);
  row.classList.add("dragged");
  const follow = ({ y }) => (row.style.transform = `translateY(${y - start.y}px)`);
  handle.addEventListener("pointermove", follow, { signal });
  handle.addEventListener("pointerup", drop, { signal });
  handle.addEventListener("pointercancel", drop, { signal });
});
