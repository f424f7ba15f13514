// Starts Pyodide from parts already in hand. The page and the snapshot worker share this.
import { LOCK, RUNTIME } from "./build.js";
import { expectCompact } from "./memory.js";
import { refuseWasmGC } from "./wasm-gc.js";

const runtime = (name) => new URL(RUNTIME + name, import.meta.url).href;

export const importRuntime = (name) =>
  import(runtime(name)).catch((error) => {
    throw error instanceof TypeError ? Object.assign(error, { kind: "script" }) : error;
  });

/** Emscripten compiles a small module for each of some 270 WebGL functions that has no address. */
function withoutWebGL(wasm, imports) {
  for (const { module, name } of WebAssembly.Module.imports(wasm)) {
    if (module === "GOT.func" && name.startsWith("emscripten_gl")) imports[module][name].value = 0;
  }
}

/**
 * @param parts `wasm` (compiled), `library` and `app` (zip files), `wasmGC` (whether to use it),
 *   and perhaps a snapshot's `memory`
 * @param options more options for loadPyodide
 */
export async function startPython({ wasm, library, app, wasmGC, memory }, options) {
  if (!wasmGC) refuseWasmGC();
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    importRuntime("pyodide.js"),
    importRuntime("pyodide.asm.js"),
  ]);

  // Pyodide fetches its own files, shows no progress, and hangs if one fails. So for this one
  // call it is handed ours in their place.
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  const instantiated = new Promise((resolve) => {
    WebAssembly.instantiateStreaming = async (_, imports) => {
      withoutWebGL(wasm, imports);
      const instance = WebAssembly.instantiate(wasm, imports);
      resolve(instance);
      return { module: wasm, instance: await instance };
    };
  });
  globalThis.fetch = async (url, init) =>
    String(url).startsWith(runtime("")) ? new Response() : fetch(url, init);

  try {
    return await loadPyodide({
      indexURL: runtime(""),
      stderr: (line) => console.error(line),
      lockFileContents: LOCK,
      env: { PYTHONPATH: "/lib/library.zip:/lib/app.zip" },
      async fsInit(files) {
        files.mkdirTree("/lib");
        files.writeFile("/lib/library.zip", new Uint8Array(library), { canOwn: true });
        files.writeFile("/lib/app.zip", new Uint8Array(app), { canOwn: true });
      },
      async createPyodideModule(settings) {
        const [module] = await Promise.all([createModule(settings), instantiated]);
        expectCompact(module);
        // Its one use is an import that a snapshot has made, and it would need Python's compiler.
        if (memory) module.API.rawRun = () => [0, ""];
        return module;
      },
      _loadSnapshot: memory,
      ...options,
    });
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
