// Runs in_runtime.py in Pyodide with a built site's archives. Its one argument is JSON.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const job = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`));
const python = await loadPyodide({
  stdLibURL: job.empty,
  env: { PYTHONPATH: "/lib/library.zip:/lib/app.zip:/lib/markdown.zip" },
  async fsInit(files) {
    files.writeFile("/lib/library.zip", readFileSync(job.library));
    files.writeFile("/lib/app.zip", readFileSync(job.app));
    files.writeFile("/lib/markdown.zip", readFileSync(job.markdown));
    files.writeFile("/lib/whole.zip", readFileSync(`${job.pyodide}/python_stdlib.zip`));
  },
});
python.mountNodeFS("/project", job.project);
python.mountNodeFS("/tools", job.tools);
python.runPython(readFileSync(new URL("in_runtime.py", import.meta.url), "utf8"));
try {
  process.exitCode = python.globals.get(job.task)(...job.arguments);
} catch (error) {
  console.error(error.message); // Left to Node, this would print all of Pyodide's one long line.
  process.exitCode = 1;
}
