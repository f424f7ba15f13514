// A long list is laid out in two goes: what is in view, and after the paint all the rest.
"use strict";

const FEW_ITEMS = 8;
const seenItems = new WeakSet();

function afterPaint(act) {
  // A hidden page has no frames to wait for.
  if (document.hidden) setTimeout(act);
  else requestAnimationFrame(() => setTimeout(act));
}

/** Holds back the new items of long lists. Gives a function that lets in those in view. */
function holdBackItems(root) {
  const fresh = [...root.querySelectorAll(".long > li")].filter((item) => !seenItems.has(item));
  for (const item of fresh) seenItems.add(item);
  if (fresh.length <= FEW_ITEMS) return null;
  const hold = (items, held) => {
    for (const item of items) item.classList.toggle("held-back", held);
  };
  const isInView = (item) => {
    const { top, bottom } = item.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  hold(fresh, true);
  afterPaint(() => hold(fresh, false));
  // Items that turn out to be short bring more into view.
  return function letIn() {
    const due = fresh.filter((item) => item.classList.contains("held-back") && isInView(item));
    hold(due, false);
    if (due.length) letIn();
  };
}
