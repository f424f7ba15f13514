// Writes a view as its changes from an earlier one, and reads it back. Each stretch that the
// earlier view has too is replaced by its place there: the start and the end, between two NULs.
import { LARGEST_VIEW } from "./protocol.js";

const SHORTEST_STRETCH = 40; // A shorter one deflates as well as its place does.
const partsOf = (html) => html.split(/(?=<(?:button|details|div|li|nav|p|section|svg)\b)/);

/** `html` as its changes from `base`. Neither holds a NUL. */
export function changesFrom(base, html) {
  const places = new Map();
  let length = 0;
  for (const part of partsOf(base)) {
    places.set(part, length);
    length += part.length;
  }
  const runs = []; // new text, or stretches of the base
  for (const part of partsOf(html)) {
    const last = runs.at(-1);
    const start = places.get(part);
    if (last?.end && base.startsWith(part, last.end)) last.end += part.length;
    else runs.push(start === undefined ? part : { start, end: start + part.length });
  }
  const written = ({ start, end }) =>
    end - start < SHORTEST_STRETCH ? base.slice(start, end) : `\0${start},${end}\0`;
  return runs.map((run) => (typeof run === "string" ? run : written(run))).join("");
}

/** The view that these changes make of `base`. */
export function withChanges(base, changes) {
  let length = changes.length;
  return changes.replace(/\0(\d+),(\d+)\0/g, (_, start, end) => {
    const stretch = base.slice(start, end);
    length += stretch.length;
    if (length > LARGEST_VIEW) throw new RangeError("The view is too large");
    return stretch;
  });
}
