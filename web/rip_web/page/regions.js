// Patches the regions that Python has sent into the page. `regions.py` is the other half.
// An update is { id, html, inner }. Its html is null if only regions inside it have changed.
import { Idiomorph } from "idiomorph";
import { app } from "./dom.js";
import { afterPaint } from "./paint.js";
import { forgetShownPage, send } from "./python.js";

const FEW_ITEMS = 8; // up to this many changes to long lists are not worth holding back
const MOST_KEPT = 300; // parsed regions
const LONGEST_KEPT = 2000; // characters; a longer region seldom comes back

const drawnFrom = new WeakMap(); // the HTML of each region's element
const altered = new Set(); // regions that no longer match their HTML
const knownItems = new WeakSet();
const heldBack = new Map(); // items of long lists, each with any update that it is still to get
const parsed = new Map(); // by HTML: rows and docks come back as they were, turn after turn
let isBroken = false; // a patch has thrown, so the page is not what Python believes it to be

function parse(html) {
  if (!parsed.has(html)) {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
    if (html.length > LONGEST_KEPT) return content;
    if (parsed.size >= MOST_KEPT) parsed.delete(parsed.keys().next().value);
    parsed.set(html, content);
  }
  return parsed.get(html).cloneNode(true);
}

const findRegion = (parent, id) => parent.querySelector(`#${CSS.escape(id)}`);

/**
 * Makes `element` like `next`, but leaves the regions inside it as they are. The placeholder of a
 * new region stays in the page until `apply` fills it.
 */
function morph(element, next, morphStyle = "outerHTML") {
  const standIns = new Map(); // each with its region
  const mistaken = new Map(); // elements that were taken for a region, each with that region
  for (const placeholder of next.querySelectorAll("template")) {
    const region = findRegion(element, placeholder.id);
    if (!region) continue;
    if (region.matches(".inactive")) reactivate(region);
    const standIn = Object.assign(document.createElement(region.localName), { id: region.id });
    standIns.set(standIn, region);
    placeholder.replaceWith(standIn);
  }
  Idiomorph.morph(element, morphStyle === "innerHTML" ? next.childNodes : next, {
    morphStyle,
    callbacks: {
      beforeNodeMorphed: (old, wanted) => {
        const region = standIns.get(wanted);
        if (region && region !== old) mistaken.set(old, region);
        return !(region || old.isEqualNode(wanted));
      },
      afterNodeMorphed: (old) => drawnFrom.delete(old), // it may have been a region until now
      beforeNodeRemoved: (node) => !deactivate(node),
      // An unfolded section stays so, and a dialog stays above the keyboard.
      beforeAttributeUpdated: (name, _, change) =>
        !(change === "remove" && ["open", "style"].includes(name)),
    },
  });
  // Once it has stepped past a region, Idiomorph settles for a like element that has no id.
  for (const [other, region] of mistaken) other.replaceWith(region);
}

export const morphContents = (element, html) => morph(element, parse(html), "innerHTML");

/** Hides a main screen in place of removing it, so that it keeps its layout. True if it is one. */
function deactivate(node) {
  const isKept = node.hasAttribute?.("data-keep");
  if (isKept) node.classList.add("inactive");
  return isKept;
}

/** Shows a hidden main screen again, scrolled to the top as a new one would be. */
function reactivate(screen) {
  screen.classList.remove("inactive");
  // Ahead of any scrolling that `show` asks for.
  requestAnimationFrame(() => {
    for (const pane of [screen, ...screen.querySelectorAll(".scroll")]) pane.scrollTop = 0;
  });
}

/** Returns the region's element, which is a new one if `element` was only its placeholder. */
function redraw(element, html) {
  const next = parse(html).firstElementChild;
  // Plain words or nothing have no focus or scroll to lose, and are quicker replaced than patched.
  const isPlain = next.matches("span, [hidden]") && !next.querySelector(":not(span)");
  if (next.localName === element.localName && !isPlain) {
    morph(element, next);
  } else {
    element.replaceWith(next);
    element = next;
  }
  drawnFrom.set(element, html);
  altered.delete(element);
  return element;
}

/** Applies an update to a region and to those inside it, and returns the region's element. */
function apply(element, { html, inner }) {
  if (html !== null && html !== drawnFrom.get(element)) element = redraw(element, html);
  for (const update of inner) {
    const region = findRegion(element, update.id);
    if (region.parentElement.matches(".long")) heldBack.set(region, update);
    else apply(region, update);
  }
  return element;
}

/** Runs `draw`. If that throws, Python is asked for the whole page, but only once in a row. */
function guarded(draw) {
  try {
    draw();
  } catch (error) {
    reportError(error);
    heldBack.clear();
    forgetShownPage();
    if (!isBroken) queueMicrotask(() => send({ do: "refresh" }));
    isBroken = true;
  }
}

/** Draws these held-back items now. */
function release(items) {
  for (const item of items) {
    const update = heldBack.get(item);
    heldBack.delete(item);
    if (item.matches(".held-back")) item.classList.remove("held-back");
    if (update) knownItems.add(apply(item, update));
  }
}

const releaseAll = () => release([...heldBack.keys()]);

/** Those of a list's items that its pane shows. Measuring one is slow, so it measures few. */
function itemsInView(list) {
  const items = [...list.children];
  const pane = (list.closest(".scroll") ?? app).getBoundingClientRect();
  const first = firstWhere(items, (item) => item.getBoundingClientRect().bottom > pane.top);
  const end = firstWhere(items, (item) => item.getBoundingClientRect().top >= pane.bottom);
  return items.slice(first, end);
}

/** The index of the first item that passes, by binary search. All later items must pass too. */
function firstWhere(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Draws those of the held-back items that are in view. It reads the layout. */
export function drawItemsInView() {
  const lists = new Set([...heldBack.keys()].map((item) => item.parentElement));
  const inView = [...lists].flatMap(itemsInView).filter((item) => heldBack.has(item));
  guarded(() => release(inView));
  if (inView.length) drawItemsInView(); // items that turn out short bring more into view
}

/** Holds the new and changed items of long lists back until after the paint, if they are many. */
function holdBackItems() {
  const items = app.querySelectorAll(".long > :is(li, template)");
  const added = [...items].filter((item) => !knownItems.has(item));
  for (const item of added) {
    knownItems.add(item);
    if (!heldBack.has(item)) heldBack.set(item, null);
  }
  if (heldBack.size <= FEW_ITEMS) return releaseAll();
  for (const item of added) item.classList.add("held-back");
  afterPaint().then(() => guarded(releaseAll));
}

/** Has the next patch undo what a script or the GM has changed in `element`, such as its value. */
export function markAltered(element) {
  while (element && !drawnFrom.has(element)) element = element.parentElement;
  if (element) altered.add(element);
}

/** Takes the page as it stands for this whole update, so that patching finds nothing to do. */
export const adopt = (update) => guarded(() => noteAsDrawn(update, app));

function noteAsDrawn({ id, html, inner }, parent) {
  const region = findRegion(parent, id);
  drawnFrom.set(region, html);
  for (const update of inner) noteAsDrawn(update, region);
}

/** Returns whether it has held back items of a long list. */
export function patch(update) {
  guarded(() => (isBroken ? drawAfresh(update) : patchPage(update)));
  return heldBack.size > 0;
}

/** `update` is a whole page. Nothing is held back, so that any fault shows now. */
function drawAfresh(update) {
  app.replaceChildren();
  patchPage(update);
  releaseAll();
  isBroken = false;
}

function patchPage(update) {
  releaseAll();
  if (!findRegion(app, update.id)) morphContents(app, `<template id="${update.id}"></template>`);
  apply(findRegion(app, update.id), update);
  for (const region of altered) {
    const isShown = region.isConnected && !region.closest(".inactive");
    if (isShown && drawnFrom.has(region)) redraw(region, drawnFrom.get(region));
    else drawnFrom.delete(region);
  }
  altered.clear();
  holdBackItems();
}
