// Compiles the stored wasm, so that the page can draw its last screen meanwhile.
import { compileWasm } from "./download.js";

compileWasm().then(
  (wasm) => postMessage({ wasm }),
  ({ kind, message }) => postMessage({ kind, message }),
);
