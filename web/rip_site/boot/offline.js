// The page's side of the service worker: register it, hear of a new build, and switch to it.
import { BUILD } from "./build.js";

const CHECK_EVERY_MS = 10 * 60 * 1000;

export async function workOffline(boot) {
  const { serviceWorker } = navigator;
  const returning = Boolean(serviceWorker.controller);
  serviceWorker.onmessage = ({ data }) => {
    if (data === "switched") return location.reload();
    if (boot.updateReady) return;
    boot.updateReady = true;
    boot.update = () => serviceWorker.controller.postMessage({ switching: true });
    dispatchEvent(new Event("rip:update"));
  };
  const introduce = () => serviceWorker.controller?.postMessage({ running: BUILD });
  serviceWorker.oncontrollerchange = introduce;
  introduce();

  const registration = await serviceWorker.register(new URL("../../sw.js", import.meta.url));
  const check = () => registration.update().catch(() => {}); // Being offline is no error.
  // The browser also checks after a page load, but at a time of its own choosing.
  if (returning) check();

  // An installed app can stay open for weeks without the page load that looks for a new build.
  let checked = Date.now();
  document.addEventListener("visibilitychange", () => {
    if (document.hidden || Date.now() - checked < CHECK_EVERY_MS) return;
    checked = Date.now();
    check();
  });
}
