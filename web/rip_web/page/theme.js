/** Gives the app's theme to what lies outside it: the page's ground and the browser's own bars. */
export function matchTheme() {
  const theme = document.getElementById("theme")?.dataset.theme;
  const root = document.documentElement;
  if (!theme || theme === root.dataset.theme) return;
  root.dataset.theme = theme;
  for (const meta of document.querySelectorAll("meta[name=theme-color]")) {
    meta.dataset.scheme ??= meta.media;
    const chosen = meta.dataset.scheme.includes(theme) ? "all" : "not all";
    meta.media = theme === "system" ? meta.dataset.scheme : chosen;
  }
}
