// The entry point. Browsers cache the page, so that it opens even after the device's address has changed.

/** Replaces the cached page by the device's current one, at most once a minute. */
export async function reloadPage() {
  if (Date.now() - Number(sessionStorage.getItem("reloadTime")) < 60000) return;
  sessionStorage.setItem("reloadTime", String(Date.now()));
  await fetch("./", { cache: "reload" });
  location.reload();
}

// The import fails if the cache holds only some of the modules of an earlier version.
import("./app.js").then((app) => app.start(), reloadPage);
