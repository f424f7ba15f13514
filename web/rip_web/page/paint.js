// Waits that let the browser paint and take taps. Live play's script uses them too.
const FRAME_PATIENCE_MS = 200; // a page that is hidden meanwhile gets no frame

// A timer would add a delay of its own, and a long one in a hidden page.
const { port1, port2 } = new MessageChannel();
const waiting = [];
port1.onmessage = () => waiting.shift()();

/** Resolves in a later task, after any taps that are waiting. */
export const nextTask = () =>
  new Promise((resolve) => {
    waiting.push(resolve);
    port2.postMessage(0);
  });

/** Resolves once the page has been painted as it stands now. */
export async function afterPaint() {
  if (!document.hidden) {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, FRAME_PATIENCE_MS);
    });
  }
  await nextTask();
}
