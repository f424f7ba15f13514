// What the build knows. It writes SITE ahead of each bundle.
export const { BUILD, RUNTIME, LOCK, WASM, LIBRARY, MARKDOWN, APP } = SITE;
