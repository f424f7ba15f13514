// Keeps the screen on while the page shows something marked data-awake, and while it is live.
import { $, app } from "./dom.js";
import { send } from "./python.js";

let wakeLock = null; // a promise, from the asking until the lock is refused or released
let awakeForPhones = false;
let toldAwake = true; // what Python believes

function tellAwake(awake) {
  if (!awakeForPhones || awake === toldAwake) return;
  toldAwake = awake;
  send({ do: "live", news: { awake } });
}

export function keepAwakeForPhones(wanted) {
  if (wanted === awakeForPhones) return;
  awakeForPhones = wanted;
  toldAwake = true;
  keepAwake();
}

async function askToStayAwake() {
  try {
    return await navigator.wakeLock.request("screen");
  } catch {
    return null; // It is refused, or missing as on plain HTTP.
  }
}

/** Takes or releases the lock, as the page now needs. */
export function keepAwake() {
  if (!(awakeForPhones || $("[data-awake]")) || document.hidden) {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  } else if (!wakeLock) {
    const forget = () => {
      if (wakeLock === asked) wakeLock = null;
    };
    const asked = askToStayAwake().then((lock) => {
      if (lock) lock.onrelease = forget;
      else forget();
      if (!document.hidden) tellAwake(Boolean(lock));
      return lock;
    });
    wakeLock = asked;
  }
}

document.addEventListener("visibilitychange", keepAwake);
// Safari refuses a lock unless a tap asks for it.
app.addEventListener("click", keepAwake);
