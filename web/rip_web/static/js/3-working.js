// While Python does long work in slices, a cover takes the taps and shows how far it has got.
const SHOW_WORK_AFTER_MS = 150; // a shorter wait is better not shown at all

let working = null;

function startWork() {
  const cover = Object.assign(document.createElement("div"), { id: "working" });
  cover.addEventListener("click", ({ target }) => target.closest("button") && cancelWork());
  app.after(cover);
  app.setAttribute("aria-busy", "true");
  working = { cover, waiting: [], timer: setTimeout(revealWork, SHOW_WORK_AFTER_MS) };
}

function revealWork() {
  working.focused = document.activeElement;
  working.cover.innerHTML = working.html;
  app.inert = true;
  working.cover.querySelector(".dialog").focus();
}

function cancelWork() {
  const button = working.cover.querySelector("button:enabled");
  if (button) send({ do: button.dataset.do });
}

// Ahead of the frame's own drawing, which may move the focus on. It gives what waited for the end.
function followWork({ progress, unsaved }) {
  if (progress) {
    if (!working) startWork();
    if (app.inert && progress !== working.html) morph(working.cover, progress);
    working.html = progress;
    guardLeaving(unsaved);
    return null;
  }
  if (!working) return null;
  const { cover, timer, focused, waiting } = working;
  working = null;
  clearTimeout(timer);
  cover.remove();
  app.removeAttribute("aria-busy");
  app.inert = false;
  focused?.focus({ preventScroll: true });
  return waiting;
}

const afterWork = (act) => (working ? working.waiting.push(act) : act());

// The page's shortcuts rest meanwhile.
function keyDuringWork(event) {
  if (!working) return;
  event.stopImmediatePropagation();
  if (event.key === "Escape") cancelWork();
}
addEventListener("keydown", keyDuringWork, { capture: true });
