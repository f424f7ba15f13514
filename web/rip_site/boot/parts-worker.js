// Compiles the wasm and reads the snapshot, so that the page can draw its last screen meanwhile.
import { compileWasm } from "./download.js";
import * as snapshot from "./snapshot.js";

self.onmessage = ({ data: record }) =>
  Promise.all([compileWasm(), snapshot.read(record)]).then(
    ([wasm, rest]) => postMessage({ parts: [wasm, rest] }, Object.values(rest)),
    ({ kind, message }) => postMessage({ error: { kind, message } }),
  );
