// Dragging a token from one zone of the strip to another puts its creatures there.
import { tap } from "./controls.js";
import { $, app } from "./dom.js";

const TAP_PIXELS = 12; // a press that moves less than this is a tap

const zoneAt = ({ x, y }) => document.elementFromPoint(x, y)?.closest("[data-drop]");

// Tokens are smaller than a finger, so a press anywhere in a zone takes the nearest.
function nearestToken(zone, { x, y }) {
  const distance = (token) => {
    const box = token.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
  };
  return [...zone.querySelectorAll("[data-among]")].sort((a, b) => distance(a) - distance(b))[0];
}

let hasDragged = false;

function startDrag(start) {
  hasDragged = false;
  const from = start.target.closest("[data-drop]");
  const token = from && start.isPrimary && !start.button && nearestToken(from, start);
  if (!token) return;
  const { among } = token.dataset;
  const listening = new AbortController();
  const { signal } = listening;
  const markTarget = (zone) => {
    $(".drop-here")?.classList.remove("drop-here");
    if (zone !== from) zone?.classList.add("drop-here");
  };
  const follow = (event) => {
    if (event.pointerId !== start.pointerId) return;
    const [right, down] = [event.x - start.x, event.y - start.y];
    hasDragged ||= Math.hypot(right, down) > TAP_PIXELS;
    if (!hasDragged) return;
    token.classList.add("dragged");
    token.style.transform = `translate(${right}px, ${down}px) scale(1.8)`;
    markTarget(zoneAt(event));
  };
  const drop = (event) => {
    if (event.pointerId !== start.pointerId) return;
    const to = event.type === "pointerup" && $(".drop-here");
    listening.abort();
    markTarget(null);
    token.classList.remove("dragged");
    token.style.transform = "";
    if (to) tap(to, `${to.dataset.drop}&among=${encodeURIComponent(among)}`);
  };
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", drop, { signal });
  addEventListener("pointercancel", drop, { signal });
}

// A drag that ends where it began would otherwise click that zone.
function dropClickAfterDrag(event) {
  if (hasDragged && event.detail) event.stopPropagation();
  hasDragged = false;
}

app.addEventListener("pointerdown", startDrag);
app.addEventListener("click", dropClickAfterDrag, { capture: true });
