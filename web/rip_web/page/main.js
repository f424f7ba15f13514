// The entry point of the page's script. It passes each frame from Python to the other modules.
import "./double-taps.js";
import "./gestures.js";
import "./keys.js";
import "./zone-dragging.js";
import { sendEarlyInput } from "./controls.js";
import { $, announce } from "./dom.js";
import { holdFileBytes, offerFile } from "./files.js";
import { currentAddress, updateHistory } from "./history.js";
import { warnBeforeLeaving } from "./leaving.js";
import { followLiveOrders } from "./live.js";
import { afterWork, hideProgress, showProgress } from "./long-work.js";
import { connect, send } from "./python.js";
import { adopt } from "./regions.js";
import { show } from "./show.js";
import { isRecalled, rememberScreen, SCREEN_KEY, showLastScreen } from "./storage/last-screen.js";
import { requestPersistence, storage } from "./storage/storage.js";
import { whenReplayed } from "./storage/write-ahead.js";

const OTHER_TAB_DELAY_MS = 30; // one tap in another tab writes several keys

let htmlToRemember = null; // a function of Python's
let addMarkdown = null; // another
let fetchingMarkdown = false;

/** A failure is tried again when the page is next drawn. */
async function fetchMarkdown() {
  fetchingMarkdown = true;
  const archive = await window.ripBoot.fetchMarkdown().catch(() => null);
  if (archive) addMarkdown(archive);
  send({ do: archive ? "refresh" : "markdown-missing" });
  fetchingMarkdown = false;
}

function present(frame) {
  if (frame.fault) console.error(frame.fault);
  // Before the page is drawn, since drawing may move the focus on.
  const endsLongWork = !frame.progress && hideProgress();
  if (frame.progress) showProgress(frame.progress, frame.cover_now);
  if (frame.progress || frame.page) warnBeforeLeaving(frame.unsaved);
  if (frame.page) {
    if (isRecalled(htmlToRemember)) adopt(frame.page);
    show(frame.page, frame.history === "close");
    updateHistory(frame.fragment, frame.history);
    if (document.title !== frame.title) document.title = frame.title;
    // A players' view clears the last announcement, which may hold a secret.
    if (frame.announcement || /^#\/(players|tv)/.test(frame.fragment)) announce(frame.announcement);
    if (frame.download) offerFile(frame.download, endsLongWork);
    if (frame.edited) requestPersistence();
    if (!fetchingMarkdown && $("#wants-markdown")) fetchMarkdown();
    if (frame.remember) rememberScreen(frame.fragment, htmlToRemember);
  }
  if (frame.live) followLiveOrders(frame.live);
}

/** Python calls this once it has started. `handle` answers a message with a frame. */
function start(handle, getHtmlToRemember, forgetShown, addArchive) {
  const moment = () => $("[data-moment]")?.dataset.moment;
  const momentShownMeanwhile = moment();
  htmlToRemember = () => JSON.parse(getHtmlToRemember());
  addMarkdown = addArchive;
  connect(handle, present, forgetShown);
  send({ do: `begin?at=${currentAddress()}` });
  if (window.ripBoot?.updateReady) send({ do: "refresh?update=1" });
  afterWork(() => sendEarlyInput(() => moment() === momentShownMeanwhile));
}

let refreshTimer = 0;
addEventListener("storage", ({ key }) => {
  if (key === SCREEN_KEY || refreshTimer) return;
  refreshTimer = setTimeout(() => {
    refreshTimer = 0;
    send({ do: "refresh" });
  }, OTHER_TAB_DELAY_MS);
});
document.addEventListener("visibilitychange", () => document.hidden || send({ do: "refresh" }));
addEventListener("rip:update", () => send({ do: "refresh?update=1" }));

window.ripPage = { connect: start, send };
window.ripStorage = { ...storage, hold: holdFileBytes, whenReplayed };
showLastScreen();
