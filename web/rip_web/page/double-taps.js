// Drops the second click of a double tap, on the GM's page and on the players'.
// Presses that come fast on one spot are a burst, and a burst clicks only once.
// Presses are timed by their pointerdown, whose stamp is not delayed while Python is busy. The
// click cannot say what made it: on iOS its count is always 1, and its pointerType absent or wrong.
const BURST_MS = 275;
const BURST_PIXELS = 24;

let presses = []; // the last few, since a busy page may hear of several before their clicks

function notePress({ timeStamp, x, y, pointerType, target }) {
  const last = presses.at(-1);
  const follows =
    last &&
    timeStamp - last.timeStamp < BURST_MS &&
    Math.hypot(x - last.x, y - last.y) < BURST_PIXELS;
  const burst = follows ? last.burst : { target, clickedBy: null };
  presses = [...presses.slice(-7), { timeStamp, x, y, pointerType, burst }];
}

// Keys and scripts click with a count of 0, and have no press.
const pressOf = ({ detail, timeStamp }) =>
  detail ? presses.findLast((press) => press.timeStamp <= timeStamp) : undefined;

function isRepeat(press, { detail, target }) {
  // A button that counts is meant to be tapped fast.
  if (target.closest?.("[data-repeats]")?.contains(press?.burst.target ?? null)) return false;
  const first = press?.burst.clickedBy;
  // A mouse counts its own double clicks.
  return first && first !== press && (press.pointerType !== "mouse" || detail > 1);
}

function dropRepeatedClick(event) {
  const press = pressOf(event);
  if (isRepeat(press, event)) {
    event.preventDefault();
    event.stopPropagation();
  }
  // Even a dropped click uses up its press: a screen reader's next click may come without one.
  if (press) press.burst.clickedBy = press;
}

// Fields take the focus, and menus open, before the click. A double click still selects a word.
function dropRepeatedFocus(event) {
  const press = pressOf(event);
  if (isRepeat(press, event) && event.target !== press.burst.target) event.preventDefault();
}

addEventListener("pointerdown", notePress, { capture: true });
addEventListener("mousedown", dropRepeatedFocus, { capture: true });
addEventListener("click", dropRepeatedClick, { capture: true });
