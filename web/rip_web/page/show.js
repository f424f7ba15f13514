// Shows a page that Python has drawn, and moves the focus and the scroll to suit it.
import { $, app, openPrompt } from "./dom.js";
import { drawItemsInView, patch } from "./regions.js";
import { matchTheme } from "./theme.js";
import { keepAwake } from "./wake-lock.js";

let opener = null; // what had the focus before a dialog opened

const actingForPlayers = () => $("[data-follow] [aria-current]");

const whereabouts = () => ({
  screen: `${$("main")?.id} ${$("main")?.dataset.screen}`,
  prompt: openPrompt()?.id,
  asks: openPrompt()?.querySelector("[data-focus]")?.dataset.focus, // a new value takes the focus
  revealed: $("[data-reveal]")?.dataset.reveal, // a row of a form, just added or unfolded
  acting: $("#landmarks")?.dataset.acting ?? actingForPlayers()?.id,
});

/** With `closesPrompt`, the open dialog or roll is about to go. */
export function show(update, closesPrompt) {
  const before = whereabouts();
  const focused = app.contains(document.activeElement) ? document.activeElement : null;
  // Removing the focused element would make the browser lay out a page that is half patched.
  if (closesPrompt && openPrompt()?.contains(focused)) focused.blur();
  const holdsItemsBack = patch(update);
  const now = whereabouts();
  const movedOn = now.screen !== before.screen || now.acting !== before.acting;
  const opened = now.prompt && now.prompt !== before.prompt;
  const retargeted = now.prompt === "roll" && focused?.matches(".target");
  if ((now.prompt && !before.prompt) || retargeted) opener = focused;
  const invalid = $("[aria-invalid]");
  const asksAnew = opened || (now.asks && now.asks !== before.asks);
  const firstField = asksAnew && openPrompt().querySelector("[data-focus]");
  // A phone opens its keyboard only for a focus that comes straight from the tap.
  const field = invalid && focused?.form === invalid.form ? invalid : firstField;
  if (field) field.focus();
  const scroll = now.prompt === "roll" ? scrollToRoll : movedOn ? scrollToTargets : null;
  // These read the layout, so they wait for the frame, which must work it out anyway.
  requestAnimationFrame(() => {
    scroll?.();
    if (now.revealed !== before.revealed) $("[data-reveal]")?.scrollIntoView({ block: "nearest" });
    if (holdsItemsBack) {
      drawItemsInView();
      scroll?.();
    }
    if (focused && !field) restoreFocus(movedOn, opened || retargeted);
  });
  matchTheme();
  keepAwake();
}

/** Moves the focus into a prompt that has opened, or away from an element that is out of reach. */
function restoreFocus(movedOn, opened) {
  const isUsable = (element) =>
    app.contains(element ?? null) && !element.closest("[inert], .inactive") && !element.disabled;
  const active = document.activeElement;
  if (isUsable(active) && !(opened && !openPrompt()?.contains(active))) return;
  // A control with an id may have been drawn again, in another region.
  const openerNow = opener?.id ? $(`#${CSS.escape(opener.id)}`) : opener;
  const back = !movedOn && isUsable(openerNow) ? openerNow : null;
  (openPrompt() ?? back ?? $("#rows") ?? $("h1"))?.focus({ preventScroll: true });
}

function scrollToRows(...names) {
  const ids = $("#landmarks")?.dataset ?? {};
  for (const name of names) {
    if (ids[name]) $(`#${ids[name]}`)?.scrollIntoView({ block: "nearest" });
  }
}

// The dock names the actor, so where not all fit, the first targets matter more than the acting row.
function scrollToTargets() {
  scrollToRows("lastEnemy", "acting", "firstEnemy");
  actingForPlayers()?.scrollIntoView({ block: "nearest" });
}

// The list has shrunk, and with large text the dock itself may scroll.
function scrollToRoll() {
  scrollToRows("picked");
  const dock = $("#roll");
  if (dock) dock.scrollTop = dock.scrollHeight;
}

// Safari lays the keyboard over the page, where other browsers shrink the page.
function fitDialogAboveKeyboard() {
  const { height, offsetTop, scale } = visualViewport;
  const covered = scale === 1 ? Math.max(0, innerHeight - height - offsetTop) : 0;
  $(".dialog")?.style.setProperty("margin-bottom", covered ? `${covered}px` : "");
  $(".dialog")?.style.setProperty("max-height", covered ? `${height}px` : "");
}
visualViewport.addEventListener("resize", fitDialogAboveKeyboard);
visualViewport.addEventListener("scroll", fitDialogAboveKeyboard);
