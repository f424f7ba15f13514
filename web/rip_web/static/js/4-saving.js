// What keeps the GM's work safe beyond localStorage: a journal, files, and guards on leaving.

// Browsers put localStorage on disk up to a minute late, so each write also goes to IndexedDB.
// localStorage holds the stamp of its last write, and a start replays whatever is newer.
const STAMP_KEY = "rip-table:stamp";
const JOURNAL_PATIENCE_MS = 1000;
const JOURNAL_KEPT_MS = 60 * 60 * 1000;
const unjournalled = new Map();
let journal = null;
let stamped = false;
let replayOver = false;
let afterReplay = null;

const storedStamp = () => Number(localStorage.getItem(STAMP_KEY));
function tryStorage(act) {
  try {
    return act();
  } catch {
    // Python reports storage that is full or blocked, and the journal is only a second copy.
  }
}

function openJournal() {
  const opening = indexedDB.open("rip-table-journal");
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("writes", { keyPath: "key" }).createIndex("stamp", "stamp");
  opening.onerror = endReplay;
  opening.onsuccess = () => {
    journal = opening.result;
    journal.onversionchange = () => opening.result.close();
    journal.onclose = () => reopenJournal([]);
    if (!tryStorage(readJournal)) endReplay();
    writeJournal();
  };
  return opening;
}

function readJournal() {
  const writes = journal.transaction("writes", "readwrite").objectStore("writes");
  const newer = writes.index("stamp").getAll(IDBKeyRange.lowerBound(storedStamp(), true));
  newer.onerror = endReplay;
  newer.onsuccess = () => {
    if (!replayOver) tryStorage(() => replay(newer.result));
    endReplay();
  };
  const old = writes
    .index("stamp")
    .getAllKeys(IDBKeyRange.upperBound(storedStamp() - JOURNAL_KEPT_MS));
  old.onsuccess = () => {
    for (const key of old.result) writes.delete(key);
  };
  return newer;
}

function replay(writes) {
  const lost = writes.filter(({ stamp }) => stamp > storedStamp()); // another tab may be ahead by now
  if (!lost.length) return;
  // Room is made first. The kept screen is of the older state.
  localStorage.removeItem(SCREEN_KEY);
  for (const { key, value } of lost) if (value === null) localStorage.removeItem(key);
  for (const { key, value } of lost) if (value !== null) localStorage.setItem(key, value);
  localStorage.setItem(STAMP_KEY, lost.at(-1).stamp);
}

function endReplay() {
  if (replayOver) return;
  replayOver = true;
  afterReplay?.();
}

function writeJournal() {
  if (!journal || !unjournalled.size) return;
  const writes = [...unjournalled.values()];
  try {
    const transaction = journal.transaction("writes", "readwrite", { durability: "strict" });
    for (const write of writes) transaction.objectStore("writes").put(write);
    transaction.onabort = () => reopenJournal(writes);
    transaction.commit();
    unjournalled.clear();
  } catch {
    reopenJournal(writes);
  }
}

// Safari drops a connection with no close event. The pause is for a disk that refuses every write.
function reopenJournal(writes) {
  for (const write of writes) if (!unjournalled.has(write.key)) unjournalled.set(write.key, write);
  if (!journal) return;
  journal.close();
  journal = null;
  setTimeout(() => tryStorage(openJournal), JOURNAL_PATIENCE_MS);
}

// All the writes of one tap share a stamp and a transaction.
let tapStamp = 0;
function noteWrite(key, value) {
  if (!tapStamp) {
    tapStamp = Math.max(Date.now(), storedStamp() + 1);
    queueMicrotask(() => {
      tryStorage(() => localStorage.setItem(STAMP_KEY, tapStamp));
      stamped = storedStamp() > 0;
      tapStamp = 0;
      writeJournal();
    });
  }
  unjournalled.set(key, { key, value, stamp: tapStamp });
}

// Storage that was cleared under this page has lost nothing by accident, and must stay clear.
addEventListener("pagehide", () =>
  tryStorage(() => stamped && !storedStamp() && localStorage.setItem(STAMP_KEY, Date.now())),
);

const secondLine = (text) => {
  const start = text.indexOf("\n") + 1;
  return text.slice(start, text.indexOf("\n", start));
};
let heldFile = null;

window.ripStorage = {
  read: (key) => localStorage.getItem(key),
  names: () => JSON.stringify(Object.keys(localStorage)),
  secondLines: (keys) =>
    JSON.parse(keys)
      .map((key) => secondLine(localStorage.getItem(key) ?? ""))
      .join("\n"),
  sizes: (prefix) =>
    JSON.stringify(
      Object.fromEntries(
        Object.entries(localStorage)
          .filter(([key]) => key.startsWith(prefix))
          .map(([key, value]) => [key, key.length + value.length]),
      ),
    ),
  // The bytes of the next frame's download, which as JSON would take long to cross.
  hold(bytes) {
    heldFile = bytes;
  },
  set(key, value) {
    localStorage.setItem(key, value);
    noteWrite(key, value);
  },
  remove(key) {
    if (localStorage.getItem(key) === null) return;
    localStorage.removeItem(key);
    noteWrite(key, null);
  },
  // Opening IndexedDB can hang for ever.
  whenReplayed(start) {
    if (replayOver) return start();
    afterReplay = start;
    setTimeout(endReplay, JOURNAL_PATIENCE_MS);
  },
};
if (!tryStorage(openJournal)) endReplay();

function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// In an iOS home-screen app a download link does nothing, and the share sheet is how files are saved.
let unsavedFile = null;
async function saveFile(file) {
  const [name, text, whenSaved] = file;
  const type = name.endsWith(".json") ? "application/json" : "text/plain";
  unsavedFile = null;
  try {
    await (navigator.standalone
      ? navigator.share({ files: [new File([text], name, { type })] })
      : download(name, text));
  } catch {
    unsavedFile = file;
  }
  if (unsavedFile || whenSaved) send({ do: unsavedFile ? "file-not-saved" : whenSaved });
}

// Straight from the tap, as making a big file again could outlast the leave to share it.
function saveAgain(event) {
  if (!unsavedFile || !event.target.closest("[data-do=save-file-again]")) return;
  // Python hears of the tap first, or it would clear the news of a save that fails at once.
  event.stopPropagation();
  send({ do: "save-file-again" });
  saveFile(unsavedFile);
}
app.addEventListener("click", saveAgain, { capture: true });

let unsavedWork = false;
const askBeforeLeaving = (event) => event.preventDefault();
const begin = (action) => send({ do: action });

function update() {
  send({ do: "before-update" });
  if (!unsavedWork) window.ripBoot.update();
}

function guardLeaving(unsaved) {
  unsavedWork = unsaved;
  (unsaved ? addEventListener : removeEventListener)("beforeunload", askBeforeLeaving);
}

// iOS never asks, so leaving is the last chance to save.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && unsavedWork) send({ do: "refresh" });
});

// After long work the share sheet may need a new tap, and nobody would see a hidden page's download.
function offerFile({ download: [name, text, whenSaved], late }) {
  const file = [name, heldFile ?? text, whenSaved];
  heldFile = null;
  const needsTap = navigator.standalone ? !navigator.userActivation?.isActive : document.hidden;
  if (!late) return saveFile(file);
  unsavedFile = file;
  // A big file takes a while to hand over, so not in the task that has drawn the page.
  setTimeout(() => (needsTap ? send({ do: "file-ready" }) : saveFile(file)));
}

let persisting = false;
function afterSaving(frame) {
  guardLeaving(frame.unsaved);
  if (frame.download) offerFile(frame);
  // Not before there is work to protect, since Firefox asks the GM.
  if (frame.edited && !persisting) {
    persisting = true;
    navigator.storage?.persist().catch(() => {});
  }
}
