// Shows a view on the players' page. Whoever wrote the link decides what it holds, so none of it
// is trusted. The tab, the unfolded sections and the typed name belong to the phone, and stay.
import DOMPurify from "dompurify";
import { Idiomorph } from "idiomorph";
import { LONGEST_TEXT } from "./limits.js";

const NEXT_QUESTION_MS = 700;
const NEXT_BUZZ_MS = 2000;
const BUZZ = [120, 60, 120];
const TAGS =
  `b bdi blockquote br button dd details div dl dt em footer h1 h2 h3 h4 header hr i input
  li main nav ol output p section small span strong summary table tbody td th thead tr ul svg symbol use
  path circle ellipse line polygon polyline rect`.split(/\s+/);
const ATTRIBUTES = `class id dir lang role type disabled hidden open tabindex value scope data-do
  data-span data-follow data-tab data-pane data-front data-buzz data-enter data-echo viewbox d x y
  x1 x2 y1 y2 cx cy r rx ry width height points opacity fill fill-rule stroke stroke-linecap
  stroke-linejoin vector-effect`.split(/\s+/);
// Nothing that runs, loads, posts or leads elsewhere. A reference stays within the page.
const HARMLESS = {
  ALLOWED_TAGS: TAGS,
  ALLOWED_ATTR: [...ATTRIBUTES, "href"],
  ADD_URI_SAFE_ATTR: ATTRIBUTES,
  ALLOWED_URI_REGEXP: /^#[\w-]+$/,
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};
// A view only says where the box goes. So it cannot make one for a password, or label it as one.
const NAME_BOX = {
  id: "typed",
  type: "text",
  maxlength: LONGEST_TEXT,
  autocomplete: "off",
  autocapitalize: "words",
  spellcheck: false,
  dir: "auto",
  placeholder: "Your hero’s name",
  "aria-label": "Your hero's name",
};

export const app = document.getElementById("app");
const pictures = document.getElementById("pictures");
const all = (selector, within = app) => [...within.querySelectorAll(selector)];
const acting = () => app.querySelector("[data-follow] [aria-current]");
// Its tokens change with the question, and not with the choice of defence.
const question = () => app.querySelector("#question .primary")?.dataset.do;
const keys = (name) => all(`[data-${name}]`).map((element) => element.dataset[name]);
const echoWords = new WeakMap(); // what each echo says while the box is empty
let tab = null;
let typed = null;
let resting = 0;
let buzzedAt = -Infinity;

/** What is in the name box, if the view has one. */
export const typedText = () => app.querySelector("input")?.value;

/** The view as it stands, with every picture. */
export const wholeView = () => `${app.innerHTML}<svg class="sprite">${pictures.innerHTML}</svg>`;

// A picture is sent only once, so it is kept outside the view.
function keepPictures(view) {
  const sent = all(".sprite > symbol", view);
  for (const old of all("symbol", pictures)) if (sent.some(({ id }) => id === old.id)) old.remove();
  pictures.append(...sent);
  view.querySelector(".sprite")?.remove();
}

function makeNameBox(view) {
  const [asked, ...others] = all("input", view);
  for (const other of others) other.remove();
  if (!asked) return;
  const box = document.createElement("input");
  const own = { class: asked.getAttribute("class") ?? "", value: typed ?? asked.value ?? "" };
  for (const [name, value] of Object.entries({ ...own, ...NAME_BOX }))
    box.setAttribute(name, value);
  asked.replaceWith(box);
}

function echoName() {
  for (const echo of all("[data-echo]")) echo.textContent = typed?.trim() || echoWords.get(echo);
}

function markTab(within) {
  const buttons = all("[data-tab]", within);
  const names = buttons.map((button) => button.dataset.tab);
  if (!names.includes(tab)) tab = names[0];
  for (const button of buttons) {
    if (button.dataset.tab === tab) button.setAttribute("aria-current", "page");
    else button.removeAttribute("aria-current");
  }
  for (const pane of all("[data-pane]", within))
    pane.toggleAttribute("hidden", pane.dataset.pane !== tab);
}

// A browser that has no motor, or has had no tap yet, stays still.
function buzz() {
  if (performance.now() - buzzedAt < NEXT_BUZZ_MS) return;
  buzzedAt = performance.now();
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ);
}

// A question that takes another's place cannot be answered at once, by a tap meant for the first.
function rest() {
  clearTimeout(resting);
  document.body.dataset.resting = true;
  resting = setTimeout(() => delete document.body.dataset.resting, NEXT_QUESTION_MS);
}

export function show(html) {
  const [before, asked] = [acting()?.textContent, question()];
  const view = DOMPurify.sanitize(html, HARMLESS);
  const newly = (name) => {
    const known = keys(name);
    return all(`[data-${name}]`, view).find((element) => !known.includes(element.dataset[name]));
  };
  if (newly("buzz")) buzz();
  tab = newly("front")?.closest("[data-pane]")?.dataset.pane ?? tab;
  keepPictures(view);
  makeNameBox(view);
  markTab(view);
  Idiomorph.morph(app, [...view.childNodes], {
    morphStyle: "innerHTML",
    ignoreActiveValue: document.activeElement.localName === "input",
    callbacks: {
      beforeNodeMorphed: (old, wanted) => !old.isEqualNode(wanted),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  for (const echo of all("[data-echo]")) echoWords.set(echo, echo.textContent);
  echoName();
  if (acting()?.textContent !== before) acting()?.scrollIntoView({ block: "center" });
  if (asked && question() && question() !== asked) rest();
}

app.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-tab]");
  if (!button) return;
  tab = button.dataset.tab;
  markTab(app);
});
app.addEventListener("input", ({ target }) => {
  typed = target.value;
  echoName();
});
app.addEventListener("keydown", ({ target, key, isComposing }) => {
  if (target.localName === "input" && key === "Enter" && !isComposing)
    app.querySelector("button[data-enter]")?.click();
});
