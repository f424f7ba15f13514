// The write-ahead copy, which brings back what a killed browser had not put on disk.
// Browsers put localStorage on disk up to a minute late, so each write also goes to IndexedDB.
// localStorage holds the stamp of its last write, and a start replays whatever is newer.
import { tryStorage } from "../dom.js";
import { SCREEN_KEY } from "./last-screen.js";

const DATABASE = "rip-table-journal";
const STAMP_KEY = "rip-table:stamp";
const PATIENCE_MS = 1000;
const KEPT_MS = 60 * 60 * 1000;
const uncopied = new Map();
let database = null;
let stamped = false;
let replayOver = false;
let afterReplay = null;

const storedStamp = () => Number(localStorage.getItem(STAMP_KEY));

function openDatabase() {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("writes", { keyPath: "key" }).createIndex("stamp", "stamp");
  opening.onerror = endReplay;
  opening.onsuccess = () => {
    database = opening.result;
    database.onversionchange = () => opening.result.close();
    database.onclose = () => reopenDatabase([]);
    if (!tryStorage(readCopy)) endReplay();
    writeCopy();
  };
  return opening;
}

function readCopy() {
  const writes = database.transaction("writes", "readwrite").objectStore("writes");
  const newer = writes.index("stamp").getAll(IDBKeyRange.lowerBound(storedStamp(), true));
  newer.onerror = endReplay;
  newer.onsuccess = () => {
    if (!replayOver) tryStorage(() => replay(newer.result));
    endReplay();
  };
  const old = writes.index("stamp").getAllKeys(IDBKeyRange.upperBound(storedStamp() - KEPT_MS));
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

function writeCopy() {
  if (!database || !uncopied.size) return;
  const writes = [...uncopied.values()];
  try {
    const transaction = database.transaction("writes", "readwrite", { durability: "strict" });
    for (const write of writes) transaction.objectStore("writes").put(write);
    transaction.onabort = () => reopenDatabase(writes);
    transaction.commit();
    uncopied.clear();
  } catch {
    reopenDatabase(writes);
  }
}

// Safari drops a connection with no close event. The pause is for a disk that refuses every write.
function reopenDatabase(writes) {
  for (const write of writes) if (!uncopied.has(write.key)) uncopied.set(write.key, write);
  if (!database) return;
  database.close();
  database = null;
  setTimeout(() => tryStorage(openDatabase), PATIENCE_MS);
}

// All the writes of one tap share a stamp and a transaction.
let tapStamp = 0;
export function noteWrite(key, value) {
  if (!tapStamp) {
    tapStamp = Math.max(Date.now(), storedStamp() + 1);
    queueMicrotask(() => {
      tryStorage(() => localStorage.setItem(STAMP_KEY, tapStamp));
      stamped = storedStamp() > 0;
      tapStamp = 0;
      writeCopy();
    });
  }
  uncopied.set(key, { key, value, stamp: tapStamp });
}

// Storage that was cleared under this page has lost nothing by accident, and must stay clear.
addEventListener("pagehide", () =>
  tryStorage(() => stamped && !storedStamp() && localStorage.setItem(STAMP_KEY, Date.now())),
);

/** Calls `start` once lost writes are back, or after a while: opening IndexedDB can hang for ever. */
export function whenReplayed(start) {
  if (replayOver) return start();
  afterReplay = start;
  setTimeout(endReplay, PATIENCE_MS);
}

if (!tryStorage(openDatabase)) endReplay();
