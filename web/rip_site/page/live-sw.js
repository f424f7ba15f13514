// The service worker of the players' page, which lets it open with no signal. The build writes
// VERSION and FILES above this line. Its scope is "live", so it never stores the GM's app.

const PREFIX = `rip-live ${registration.scope} `; // Other sites may share the origin.
const CACHE = PREFIX + VERSION;

async function store() {
  const download = async (path) => {
    const response = await fetch(path, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${path} is missing`);
    // A page may not be answered with a response that was redirected, as some hosts' are.
    return new Response(await response.arrayBuffer(), response);
  };
  const responses = await Promise.all(FILES.map(download));
  const cache = await caches.open(CACHE);
  await Promise.all(FILES.map((path, at) => cache.put(path, responses[at])));
  await skipWaiting();
}

async function dropOlder() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
}

addEventListener("install", (event) => event.waitUntil(store()));
addEventListener("activate", (event) => event.waitUntil(dropOlder()));

// In every cache, since the GM's worker is in this scope too, and must match the GM's build.
addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/live$/, "/live.html");
  event.respondWith(caches.match(url).then((hit) => hit ?? fetch(event.request)));
});
