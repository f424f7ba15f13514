// A WebSocket can freeze the whole worker that holds it, and only the page can tell.
const BEAT_MS = 1000;
const MOST_MISSED = 4;
const MOST_MISSED_WHILE_LOADING = 30;

/** For a worker: carries out the page's orders, and shows the page that it is running. */
export function takeOrders(orders) {
  addEventListener("message", ({ data }) => orders[data.order](data));
  postMessage("beat");
  setInterval(() => postMessage("beat"), BEAT_MS);
}

/**
 * For a page: passes on what a worker says. If it will not load or it freezes, ends it and calls
 * `unloaded` or `frozen`.
 */
export function watch(worker, { heard, unloaded, frozen }) {
  let loaded = false;
  let missed = 0;
  const end = (then) => {
    clearInterval(clock);
    worker.terminate();
    then();
  };
  // It counts ticks and not time, so a page that was busy or asleep does not blame the worker.
  const clock = setInterval(() => {
    if (++missed > (loaded ? MOST_MISSED : MOST_MISSED_WHILE_LOADING)) end(frozen);
  }, BEAT_MS);
  worker.onmessage = ({ data }) => {
    [loaded, missed] = [true, 0];
    if (data !== "beat") heard(data);
  };
  worker.onerror = () => loaded || end(unloaded);
  return worker;
}
