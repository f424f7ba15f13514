// Sends messages to Python's `App.handle`, and passes on the frame that answers each.
import { afterPaint, nextTask } from "./paint.js";

const WIDE = [46, 72].map((rem) => matchMedia(`(min-width: ${rem}rem) and (min-height: 34rem)`));

let handle = null;
let present = null;
let forget = null;
let postponed = null;
let painted = null; // resolves once the last page from Python is on the screen
let idleIsDue = false;

export function connect(handleMessage, presentFrame, forgetShown) {
  handle = handleMessage;
  present = presentFrame;
  forget = forgetShown;
}

export const isConnected = () => handle !== null;

/** Has Python send the next page whole. */
export const forgetShownPage = () => forget();

/** Does nothing until Python has started. */
export function send(message, upload) {
  if (!handle) return;
  runPostponed();
  const panes = 1 + WIDE.filter((query) => query.matches).length;
  const frame = JSON.parse(handle(JSON.stringify({ ...message, panes }), upload));
  if (frame.page || frame.cover_now) painted = afterPaint();
  present(frame);
  if (frame.busy) sendIdle();
}

/** Runs `act` soon, and before any other message is sent. It replaces one that is still waiting. */
export function postpone(act) {
  if (!postponed) setTimeout(runPostponed);
  postponed = act;
}

export function runPostponed() {
  const act = postponed;
  postponed = null;
  act?.();
}

/** Gives Python a slice of time for its long work, but never ahead of painting a tap's result. */
async function sendIdle() {
  if (idleIsDue) return;
  idleIsDue = true;
  let awaited;
  do {
    awaited = painted;
    await Promise.all([awaited, nextTask()]);
  } while (awaited !== painted);
  idleIsDue = false;
  send({ do: "idle" });
}

for (const query of WIDE) query.addEventListener("change", () => send({ do: "refresh" }));
