// Pyodide builds two small wasm-gc modules, which crash iOS 18: one calls Python's C functions, and
// one marks errors that come from JavaScript. If either cannot be built, it uses JavaScript instead.
const THEIR_EXPORTS = /trampoline_call|JsvError_Check/;

/** Only the page can tell: an iPad calls itself a Mac, and a worker has no maxTouchPoints. */
export function wasmGCIsSafe() {
  const { userAgent, maxTouchPoints } = navigator;
  return !(/iPhone|iPad|iPod/.test(userAgent) || (/Mac/.test(userAgent) && maxTouchPoints > 0));
}

function allowed(bytes) {
  if (!THEIR_EXPORTS.test(new TextDecoder().decode(bytes))) return bytes;
  throw new WebAssembly.CompileError("wasm-gc is not safe on this device");
}

/** Makes both modules fail to compile. Call it before importing Pyodide, which builds one at once. */
export function refuseWasmGC() {
  const { compile, Module } = WebAssembly;
  WebAssembly.compile = async (bytes) => compile(allowed(bytes));
  WebAssembly.Module = new Proxy(Module, { construct: (_, [bytes]) => new Module(allowed(bytes)) });
}
