// Python's access to localStorage. Each write is also noted for the write-ahead copy.
import { noteWrite } from "./write-ahead.js";

function secondLine(text) {
  const start = text.indexOf("\n") + 1;
  return text.slice(start, text.indexOf("\n", start));
}

export const storage = {
  read: (key) => localStorage.getItem(key),
  names: () => JSON.stringify(Object.keys(localStorage)),
  secondLines: (keys) =>
    JSON.parse(keys)
      .map((key) => secondLine(localStorage.getItem(key) ?? ""))
      .join("\n"),
  sizes: (prefix) =>
    JSON.stringify(
      Object.fromEntries(
        Object.entries(localStorage)
          .filter(([key]) => key.startsWith(prefix))
          .map(([key, value]) => [key, key.length + value.length]),
      ),
    ),
  set(key, value) {
    localStorage.setItem(key, value);
    noteWrite(key, value);
  },
  remove(key) {
    if (localStorage.getItem(key) === null) return;
    localStorage.removeItem(key);
    noteWrite(key, null);
  },
};

let hasRequested = false;

/** Asks the browser not to evict the saves. Firefox asks the GM, so wait until there are some. */
export function requestPersistence() {
  if (!hasRequested) navigator.storage?.persist().catch(() => {});
  hasRequested = true;
}
