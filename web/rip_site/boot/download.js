// Fetches the large files, and counts their bytes as they come.
import { APP, LIBRARY, MARKDOWN, WASM } from "./build.js";

const failure = (kind, message) => Object.assign(new Error(message), { kind });
const total = WASM.size + LIBRARY.size + APP.size;
let received = 0;

async function get({ path }, onProgress) {
  const url = new URL(path, import.meta.url);
  const lost = (error) => Promise.reject(failure("download", `${url}: ${error}`));
  const response = await fetch(url).catch(lost);
  if (!response.ok) return lost(`status ${response.status}`);
  // Counted on a copy, because browsers cache compiled code only for an untouched response.
  const arrived = onProgress && count(response.clone().body.getReader(), onProgress).catch(lost);
  return [response, arrived];
}

async function count(reader, onProgress) {
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    received += chunk.value.length;
    onProgress(Math.min(received / total, 1));
  }
}

async function use(file, onProgress, consume) {
  const [response, arrived] = await get(file, onProgress);
  const [result] = await Promise.all([consume(response), arrived]);
  return result;
}

export const compileWasm = (onProgress) =>
  use(WASM, onProgress, (response) => {
    const type = response.headers.get("Content-Type");
    if (type !== "application/wasm") {
      return Promise.reject(failure("type", `${response.url} came as ${type}`));
    }
    return WebAssembly.compileStreaming(response).catch((error) => {
      const kind = error instanceof WebAssembly.CompileError ? "compile" : "download";
      throw failure(kind, `${response.url}: ${error}`);
    });
  });

async function inflate(response) {
  const { XzReadableStream } = await import("./xz.js").catch((error) => {
    throw failure("download", String(error));
  });
  const zip = new Response(new XzReadableStream(response.body));
  return zip.arrayBuffer().catch((error) => {
    throw failure("download", `${response.url}: ${error}`);
  });
}

export const fetchMarkdown = () => use(MARKDOWN, null, inflate);

export async function fetchArchives(onProgress) {
  const [library, app] = await Promise.all([LIBRARY, APP].map((f) => use(f, onProgress, inflate)));
  return { library, app };
}
