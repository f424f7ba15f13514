// Carries taps and typing to Python. A control's data-do is "action?arguments".
const WIDE = [46, 72].map((rem) => matchMedia(`(min-width: ${rem}rem) and (min-height: 34rem)`));

let python = null;
let early = null; // a tap made while Python was starting
let earlyTyping = null;
let unsent = null; // the last input to a box of lines

// Unlike a timer, a message lets taps in and adds no delay of its own.
const idle = new MessageChannel();
let idling = false;
let painting = null; // idle work waits for it, or it would hold back the answer to a tap
idle.port1.onmessage = async () => {
  if (painting) return painting.then(() => idle.port2.postMessage(0));
  idling = false;
  send({ do: "idle" });
};

async function awaitPaint() {
  painting = new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 200); // a hidden page has no frames
  });
  await painting;
  painting = null;
}

function send(message, upload) {
  if (!python) return;
  sendTyping(); // or the redraw would undo it
  const panes = 1 + WIDE.filter((query) => query.matches).length;
  const frame = JSON.parse(python(JSON.stringify({ ...message, panes }), upload));
  const waiting = followWork(frame);
  present({ ...frame, late: Boolean(waiting) });
  if (frame.html !== null) awaitPaint();
  if (frame.live) goLive(frame.live);
  if (frame.busy && !idling) {
    idling = true;
    idle.port2.postMessage(0);
  }
  for (const act of waiting ?? []) afterWork(act);
}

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

function tap(control, action, upload) {
  const message = { do: action, ...fieldsOf(control.closest("form")) };
  if (python) return send(message, upload);
  // Only the latest tap waits: the GM made them all looking at the same screen.
  $(".queued")?.classList.remove("queued");
  control.classList.add("queued");
  early = [message, upload];
}

app.addEventListener("click", (event) => {
  const control = event.target.closest("button[data-do], svg [data-do], .scrim");
  if (control) {
    event.preventDefault();
    tap(control, control.dataset.do);
  }
});

app.addEventListener("submit", (event) => {
  event.preventDefault();
  tap(event.submitter ?? event.target, event.target.dataset.submit);
});

// Enter makes a new line in a box, so there Ctrl+Enter sends.
app.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key !== "Enter" || !(ctrlKey || metaKey) || target.localName !== "textarea") return;
  sendTyping();
  target.form?.querySelector("[data-sends]")?.click();
});

// Attributes follow what is typed, so that markup that looks unchanged really is.
function mirror(form) {
  for (const control of form.querySelectorAll("input[name], textarea, select[name] option")) {
    if (control.localName === "option") control.toggleAttribute("selected", control.selected);
    else if (/checkbox|radio/.test(control.type))
      control.toggleAttribute("checked", control.checked);
    else if (control.defaultValue !== control.value) control.defaultValue = control.value;
  }
}

function typed({ target, isComposing }) {
  if (!target.form) return;
  mirror(target.form);
  const live = "live" in target.form.dataset && !isComposing && !target.dataset.change;
  const message = { do: live ? "refresh" : "typed", ...fieldsOf(target.form) };
  if (python) send(message);
  else earlyTyping = message;
}

// Text from an input method may arrive as an event for each line. Only the last counts.
function sendTyping() {
  const event = unsent;
  unsent = null;
  if (event) typed(event);
}
app.addEventListener("input", (event) => {
  if (unsent?.target !== event.target) sendTyping();
  if (!python || event.target.localName !== "textarea") return typed(event);
  if (!unsent) setTimeout(sendTyping);
  unsent = event;
});

app.addEventListener("compositionend", ({ target }) => {
  if (target.form && "live" in target.form.dataset)
    send({ do: "refresh", ...fieldsOf(target.form) });
});

const LARGEST_UPLOAD = 32e6; // Python refuses far less; this only spares reading a film
app.addEventListener("change", async ({ target }) => {
  const action = target.dataset.change;
  if (!action) return;
  if (target.type !== "file") {
    const value = encodeURIComponent(target.value);
    // A menu that only picks goes back to what Python drew.
    if (!target.name)
      target.selectedIndex = Math.max(
        0,
        [...target.options].findIndex((o) => o.defaultSelected),
      );
    return tap(target, `${action}${action.includes("?") ? "&" : "?"}value=${value}`);
  }
  const [file] = target.files;
  if (file) tap(target, action, new Uint8Array(await file.slice(0, LARGEST_UPLOAD).arrayBuffer()));
  target.value = "";
});

const at = () => `at=${encodeURIComponent(location.hash)}`;

addEventListener("popstate", () => {
  const stepOver = spent && location.hash === shownFragment;
  spent = false;
  if (stepOver) history.back();
  else send({ do: `visit?${at()}` });
});

addEventListener("storage", ({ key }) => {
  if (key === SCREEN_KEY || refreshing) return;
  // One step in another tab writes several keys.
  refreshing = setTimeout(() => {
    refreshing = 0;
    send({ do: "refresh" });
  }, 30);
});
let refreshing = 0;

document.addEventListener("visibilitychange", () => {
  if (document.hidden) remember();
  else send({ do: "refresh" });
});
addEventListener("pagehide", remember);
addEventListener("rip:update", () => send({ do: "refresh?update=1" }));
for (const query of WIDE) query.addEventListener("change", () => send({ do: "refresh" }));

window.ripPage = {
  connect(handle) {
    python = handle;
    const recalled = app.querySelector("[data-step]")?.dataset.step;
    begin(`begin?${at()}`);
    if (window.ripBoot?.updateReady) send({ do: "refresh?update=1" });
    afterWork(() => {
      if (earlyTyping) send({ ...earlyTyping, do: "refresh" });
      // A tap counts only if the screen that it was made on is the one that Python has found.
      if (early && recalled === app.querySelector("[data-step]")?.dataset.step) send(...early);
    });
  },
};
