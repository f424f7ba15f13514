// Runs compile.py in Pyodide: one request a line on stdin, one answer a line on stdout.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [home, snapshot] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));

// Booting takes most of a rebuild's time, so it is done once and its memory kept.
if (!existsSync(snapshot)) {
  // Column numbers in tracebacks are not worth their share of the download.
  const fresh = await loadPyodide({ _makeSnapshot: true, env: { PYTHONNODEBUGRANGES: "1" } });
  fresh.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
  writeFileSync(`${snapshot}.${process.pid}`, fresh.makeMemorySnapshot());
  renameSync(`${snapshot}.${process.pid}`, snapshot);
}

const python = await loadPyodide({ _loadSnapshot: readFileSync(snapshot) });
const answer = python.globals.get("answer");
for await (const request of createInterface({ input: process.stdin })) {
  console.log(answer(request));
}
process.exit();
