// Sets PyScript going, on an interpreter that is already on its way.
import { importRuntime } from "./python.js";

/**
 * PyScript will not start until it has looked in IndexedDB for cached packages, and IndexedDB may
 * be blocked or hang. It has none here, so its own databases are always shown to it as empty.
 */
function standInForIndexedDB() {
  const answer = (result) => ({
    set onsuccess(listener) {
      queueMicrotask(() => listener({ target: { result } }));
    },
  });
  const store = { getAllKeys: () => answer([]) };
  const database = { transaction: () => ({ objectStore: () => store }), close() {} };
  let factory = {};
  try {
    factory = indexedDB ?? {};
  } catch {
    // Merely reading it throws in some browsers when storage is blocked.
  }
  const open = factory.open?.bind(factory);
  factory.open = (name, ...rest) =>
    name.startsWith("IDBMap") ? answer(database) : open(name, ...rest);
  Object.defineProperty(window, "indexedDB", { value: factory });
}

/**
 * PyScript searches every node added to the page for more Python to run. There is none, and the
 * search would slow each redraw, so its observer is caught as it is made and stopped later.
 */
async function importPyScript() {
  const { MutationObserver } = window;
  window.MutationObserver = class extends MutationObserver {
    constructor(callback) {
      super(callback);
      addEventListener("py:ready", () => this.disconnect());
    }
  };
  return importRuntime("core.js").finally(() => (window.MutationObserver = MutationObserver));
}

/** Resolves once the page's Python has run, and rejects with whatever it raised. */
export async function runPage() {
  standInForIndexedDB();
  // PyScript reads its configuration from the page as soon as it is imported.
  if (document.readyState === "loading") {
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  }
  const { hooks, stdlib } = await importPyScript();
  // PyScript evals its hooks for workers even when there is none, which the page's policy forbids.
  for (const callbacks of Object.values(hooks.worker)) callbacks.clear();
  hooks.main.codeBeforeRun.clear();

  return new Promise((resolve, reject) => {
    addEventListener("py:done", resolve);
    hooks.main.onReady.add(({ interpreter, io }) => {
      io.stderr = reject;
      // On every start PyScript writes out its Python package and compiles it. The app needs
      // only the page's `window`, so the step is skipped.
      const { runPython } = interpreter;
      interpreter.runPython = (code, options) =>
        code.trim() === stdlib.trim() ? undefined : runPython(code, options);
    });
  });
}
