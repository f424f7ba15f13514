// The order of a start. PyScript's configuration names this module as its interpreter.
import { compileWasm, fetchArchives, fetchMarkdown } from "./download.js";
import { workOffline } from "./offline.js";
import { runPage } from "./pyscript.js";
import { startPython } from "./python.js";
import * as snapshot from "./snapshot.js";
import { wasmGCIsSafe } from "./wasm-gc.js";

const boot = window.ripBoot;
boot.fetchMarkdown = fetchMarkdown;
// Merely reading this throws in some browsers when storage is blocked.
const controlled = (async () => Boolean(navigator.serviceWorker?.controller))().catch(() => false);
const wasmGC = wasmGCIsSafe();
const stored = snapshot.find(wasmGC).catch(() => null);

function showProgress(share) {
  if (share < 1) boot.show(`Downloading… ${Math.floor(share * 100)}%`, share);
  else boot.show("Starting…");
}

/** The worker stays, since the browser stores the wasm's machine code through it, seconds later. */
const gatherInWorker = (record) =>
  new Promise((resolve, reject) => {
    const worker = new Worker(new URL("parts-worker.js", import.meta.url), { type: "module" });
    worker.onerror = () => reject({ kind: "script", message: "parts-worker.js did not load" });
    worker.onmessage = ({ data: { parts, error } }) => (error ? reject(error) : resolve(parts));
    worker.postMessage(record);
  });

async function gather() {
  const record = await stored;
  if (record?.blobs) {
    if (await controlled) return gatherInWorker(record);
    const alive = () => boot.show("Waking up…");
    return Promise.all([compileWasm(alive), snapshot.read(record)]);
  }
  showProgress(0);
  return Promise.all([compileWasm(showProgress), fetchArchives(showProgress)]);
}

const parts = gather().then(([wasm, rest]) => ({ wasm, wasmGC, ...rest }));
const python = parts.then(startPython);

// What PyScript expects of an interpreter's module.
export const loadPyodide = () => python.catch(() => new Promise(() => {})); // Reported below.
export const version = "bundled";

async function makeSnapshot(record) {
  await new Promise((resolve) => setTimeout(resolve, 1000)); // Let the first taps go first.
  if (!(await snapshot.canKeep(record))) return;
  const worker = new Worker(new URL("snapshot-worker.js", import.meta.url), { type: "module" });
  worker.postMessage({ record, parts: await parts });
  worker.onmessage = ({ data: error }) => {
    worker.terminate();
    if (!error) return performance.mark("rip:snapshot");
    console.warn(`No snapshot for a faster start: ${error}`);
    snapshot.drop(record).catch(() => {}); // A full store cannot count its failures either.
  };
}

async function start() {
  const record = await stored;
  try {
    await Promise.all([python, runPage().then(() => boot.ready)]);
  } catch (error) {
    // Unless the cause is known, a start without the snapshot may go better.
    if (!record?.blobs || error.kind || boot.failed) throw error;
    await snapshot.drop(record);
    return new Promise(() => location.reload());
  }
  performance.mark(record?.blobs ? "rip:restored" : "rip:cold");
  if (record && snapshot.wanted(record)) makeSnapshot(record);
}

const goOffline = async () => navigator.serviceWorker && workOffline(boot);

// The site is stored only once it is known to work, and so as not to compete with the start.
start()
  .then(goOffline, async (error) => {
    console.error(error);
    if (error.kind === "script") boot.failScript(error.message);
    else boot.fail(error.kind ?? "crash", error.message ?? String(error));
    if (await controlled) return goOffline(); // A newer build may be the cure.
  })
  .catch((error) => console.warn(`Not stored for offline use: ${error}`));
