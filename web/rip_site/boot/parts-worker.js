// Gathers Python's parts from the stored site, so that the page can draw its last screen meanwhile.
import { compileWasm, fetchArchives } from "./download.js";
import * as snapshot from "./snapshot.js";

const told = new Promise((resolve) => (self.onmessage = ({ data }) => resolve(data)));
const files = told.then((record) => (record?.blobs ? snapshot.read(record) : fetchArchives()));

Promise.all([compileWasm(), files]).then(
  ([wasm, rest]) => postMessage({ parts: [wasm, rest] }, Object.values(rest)),
  ({ kind, message }) => postMessage({ error: { kind, message } }),
);
