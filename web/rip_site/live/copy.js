// Keeps the last view of a link for the week. It is in the browser's cache storage, which does not
// share the small quota of the GM's saves. Plain HTTP has none, and could not open offline anyway.
const CACHE = "rip-live copies";
const MOST_COPIES = 3;
const LONGEST_COPY = 300_000; // characters

const address = `live/copy?${encodeURIComponent(location.hash.toLowerCase())}`;
let last = Promise.resolve();

// One at a time, so that a late write cannot undo a wipe. A browser may refuse any of them.
function withCache(use) {
  last = last.then(async () => use(await caches.open(CACHE))).catch(() => null);
  return last;
}

/** Gives `{html, at}`, or null. Anything may have written it, so it is trusted no more than a view. */
export const readCopy = () =>
  withCache(async (cache) => {
    const { html, at } = await (await cache.match(address)).json();
    return typeof html === "string" && Number.isFinite(at) ? { html, at } : null;
  });

export const wipeCopy = () => withCache((cache) => cache.delete(address));

/** `at` is when the view was last known to be true. */
export function keepCopy(html, at) {
  if (html.length > LONGEST_COPY) return;
  withCache(async (cache) => {
    await cache.put(address, new Response(JSON.stringify({ html, at })));
    for (const old of (await cache.keys()).slice(0, -MOST_COPIES)) await cache.delete(old);
  });
}
