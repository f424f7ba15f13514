// Brings the page in line with new HTML, doing as little as it can before the next paint.
"use strict";

function morph(root, html, isKept = () => false) {
  const next = document.createElement("div");
  next.innerHTML = html;
  Idiomorph.morph(root, next.childNodes, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed: (old, next) =>
        !(next.hasAttribute?.("data-known") || old.isEqualNode(next)),
      beforeNodeRemoved: (node) => !isKept(node),
      // An unfolded section stays so, and a dialog stays above the keyboard.
      beforeAttributeUpdated: (name, _, change) =>
        !(change === "remove" && ["open", "style"].includes(name)),
    },
  });
}

// Most of a page is as it was, and need not even be parsed. An element with data-part after its
// id is passed over if so. It may hold other parts, but no field, and no element of its own tag.
const PART = /(<(\w+)\s+id="([^"]+)"\s+data-part[^>]*>)(.*?)<\/\2>/gs;
let parts = new Map();

/** What is inside a changed item of a long list is left out too, and put in `contents`. */
function withoutKnownParts(html, known, found, contents, isLong) {
  return html.replace(PART, (whole, start, tag, id, inside) => {
    const last = known?.get(id);
    const part = last?.whole === whole ? last : { whole, inner: new Map() };
    found.set(id, part);
    if (part === last) return `<${tag} id="${id}" data-known></${tag}>`;
    if (isLong) {
      contents.set(id, inside);
      return `${start}</${tag}>`;
    }
    const long = start.includes('class="long"');
    return `${start}${withoutKnownParts(inside, last?.inner, part.inner, contents, long)}</${tag}>`;
  });
}

// A long list comes in two goes: the items in view, and after the paint all the rest.
const FEW_ITEMS = 8;
const seenItems = new WeakSet();
const heldBack = new Map(); // items, each with any contents that it is still to get

function letIn(items) {
  for (const item of items) {
    item.classList.remove("held-back");
    if (heldBack.get(item)) morph(item, heldBack.get(item));
    heldBack.delete(item);
  }
}
const letAllIn = () => letIn([...heldBack.keys()]);

function letInThoseInView() {
  const due = [...heldBack.keys()].filter((item) => {
    const { top, bottom } = item.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  letIn(due);
  if (due.length) letInThoseInView(); // items that turn out short bring more into view
}

/** Says whether it has held any items back. */
function patch(root, html) {
  letAllIn();
  const [known, contents] = [parts, new Map()];
  parts = new Map();
  const shortened = withoutKnownParts(html, known, parts, contents);
  morph(root, shortened, (node) => contents.has(node.parentNode?.id));
  const items = [...root.querySelectorAll(".long > li")];
  const fresh = items.filter((item) => !seenItems.has(item));
  for (const item of new Set([...fresh, ...items.filter(({ id }) => contents.has(id))])) {
    seenItems.add(item);
    heldBack.set(item, contents.get(item.id));
  }
  if (heldBack.size <= FEW_ITEMS) letAllIn();
  else for (const item of fresh) item.classList.add("held-back");
  if (heldBack.size) requestAnimationFrame(() => requestAnimationFrame(letAllIn));
  return heldBack.size > 0;
}
