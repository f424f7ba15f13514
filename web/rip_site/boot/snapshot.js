// Keeps one memory snapshot in IndexedDB, which unlike the Cache API exists on plain HTTP too.
import { BUILD } from "./build.js";

const KEY = new URL("../..", import.meta.url).pathname; // Other sites may share the origin.
const MOST_FAILURES = 2;
const FIND_WITHIN_MS = 3000;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

async function transact(mode, act) {
  const opening = indexedDB.open("rip-table");
  opening.onupgradeneeded = () => opening.result.createObjectStore("snapshots");
  const database = await settled(opening);
  const transaction = database.transaction("snapshots", mode);
  const request = act(transaction.objectStore("snapshots"));
  await settled(transaction).finally(() => database.close());
  return request.result;
}

const put = (record) => transact("readwrite", (store) => store.put(record, KEY));

/** This build's record, which has `blobs` if there is a snapshot. Rejects if storage fails. */
export async function find(wasmGC) {
  const record = await new Promise((resolve, reject) => {
    transact("readonly", (store) => store.get(KEY)).then(resolve, reject);
    // Safari sometimes never opens the database, and a frozen tab can hold up a read.
    setTimeout(() => reject(new Error("IndexedDB did not answer")), FIND_WITHIN_MS);
  });
  // The memory holds the trampoline's address, and other addresses shift with it.
  const fits = record?.build === BUILD && record.wasmGC === wasmGC;
  return fits ? record : { build: BUILD, wasmGC, failures: 0 };
}

export async function read({ blobs }) {
  const [memory, library, app] = await Promise.all(blobs.map((blob) => blob.arrayBuffer()));
  return { memory, library, app };
}

/** Safari's private windows refuse Blobs. Plain bytes would slow everyone's start by a tenth. */
export const canKeep = (record) =>
  put({ ...record, trial: new Blob(["trial"]) }).then(
    () => true,
    () => false,
  );

// The archives are kept too: they come ready inflated, and the memory holds offsets into them.
export const keep = (record, { memory, library, app }) =>
  put({ ...record, blobs: [memory, library, app].map((bytes) => new Blob([bytes])) });

export const drop = ({ build, wasmGC, failures }) => put({ build, wasmGC, failures: failures + 1 });

/** A device on which snapshots keep failing stops making them, until the next build. */
export const wanted = ({ blobs, failures }) => !blobs && failures < MOST_FAILURES;
