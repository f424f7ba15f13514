// Shows how start-up is going, and why it stopped if it does.
// A classic script in plain syntax, so that it runs even where the rest cannot.
(() => {
  const STALL_SECONDS = 20;
  const PROBLEMS = {
    file: [
      "This page needs a web server",
      "Browsers do not run it straight from a file. Run “rip-table serve”, or put the folder on any static host.",
    ],
    wasm: [
      "WebAssembly is turned off",
      "RIP Table needs it. On an iPhone or iPad in Lockdown Mode, turn that off for this site. Otherwise allow WebAssembly or use another browser.",
    ],
    download: [
      "A download failed",
      "Check your connection and try again. If it keeps failing, the site is missing a file: tell whoever hosts it.",
    ],
    type: [
      "The host sends a file with the wrong type",
      "Whoever hosts this site must serve .wasm files as application/wasm, and .js files as text/javascript.",
    ],
    compile: [
      "This browser cannot run Python",
      "It may be too old, or the download was damaged. Try again, then update the browser or use another.",
    ],
    stall: [
      "Starting has stalled",
      "Nothing has happened for a while. Check your connection. You can keep waiting, or try again.",
    ],
    crash: [
      "RIP Table could not start",
      "Your saved encounters are still on this device. Try again; if that fails, close other tabs or update the browser, and report the details below.",
    ],
  };

  const root = document.getElementById("boot");
  const bar = document.getElementById("boot-bar");
  const status = document.getElementById("boot-status");
  const start = new URL("start.js", document.currentScript.src);
  document.getElementById("boot-unloaded").remove();

  let problem = null;
  let quietSeconds = 0;

  function add(parent, tag, text) {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
  }

  function explain(kind, details) {
    if (problem) problem.remove();
    problem = Object.assign(document.createElement("div"), { className: "boot-problem" });
    problem.setAttribute("role", "alert");
    add(problem, "strong", PROBLEMS[kind][0]);
    add(problem, "p", PROBLEMS[kind][1]);
    if (details) {
      const more = add(problem, "details", "");
      add(more, "summary", "Details");
      add(more, "pre", details);
    }
    // A newer build, if one waits, may be the cure.
    add(problem, "button", "Try again").onclick = () => boot.update();
    status.hidden = true;
    root.append(problem);
  }

  // Counts ticks rather than time, so a slow download or a sleeping tab is not called a stall.
  const watchdog = setInterval(() => {
    if (++quietSeconds === STALL_SECONDS) explain("stall");
  }, 1000);

  const boot = {
    failed: false,
    updateReady: false,
    update: () => location.reload(),

    /** Say what is going on, with the share downloaded if that is it. */
    show(text, share) {
      if (boot.failed) return;
      quietSeconds = 0;
      if (problem) problem.remove();
      status.hidden = false;
      if (status.textContent !== text) status.textContent = text;
      bar.hidden = share === undefined;
      // The bar tells screen readers the figure, without announcing every change of it.
      status.setAttribute("aria-live", bar.hidden ? "polite" : "off");
      bar.value = share || 0;
    },

    fail(kind, details) {
      if (boot.failed) return;
      boot.failed = bar.hidden = true;
      clearInterval(watchdog);
      explain(kind, details);
    },

    /** The browser does not say why a script would not load, so ask for them again and look. */
    async failScript(details) {
      if (boot.failed) return;
      boot.fail("download", details);
      for (const { src, href } of document.querySelectorAll("script[src], [rel=modulepreload]")) {
        const response = await fetch(src || href).catch(() => ({}));
        if (!response.ok) return;
        const type = response.headers.get("Content-Type");
        if (!/javascript/.test(type)) return explain("type", `${src || href} came as ${type}`);
      }
    },

    ready: new Promise((resolve) => {
      new PerformanceObserver((marks, observer) => {
        if (!marks.getEntriesByName("rip:ready").length) return;
        observer.disconnect();
        clearInterval(watchdog);
        root.remove();
        resolve();
      }).observe({ entryTypes: ["mark"] });
    }),
  };
  window.ripBoot = boot;

  if (location.protocol === "file:") return boot.fail("file");
  if (!window.WebAssembly) return boot.fail("wasm");

  const onError = ({ target }) => target.tagName === "SCRIPT" && boot.failScript(target.src);
  addEventListener("error", onError, true);
  boot.ready.then(() => removeEventListener("error", onError, true));

  // page.js is about to put another screen in place of the start screen, so spare drawing that.
  const [visit] = performance.getEntriesByType("navigation");
  if (location.hash || visit.workerStart) document.body.classList.add("recalling");

  boot.show("Waking up…");
  import(start).catch((error) =>
    error instanceof TypeError ? boot.failScript(error) : boot.fail("crash", error),
  );
})();
