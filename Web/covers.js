// An <img> cannot send a token, so covers are fetched, and only once they are near the viewport.

import { sendRequest } from "./api.js";
import { make } from "./dom.js";
import { makeIcon } from "./icons.js";

const maxCacheSize = 400;

/** @type {Map<string, Promise<string>>} */
const cache = new Map();

/**
 * Returns an object URL for the cover `id`, or an empty string if there is none.
 * @param {string} id
 * @param {number} size
 */
export function loadCoverURL(id, size) {
  const key = `${size} ${id}`;
  const url =
    cache.get(key) ||
    sendRequest("cover", { id, size })
      .then(async (response) => (response.status === 200 ? URL.createObjectURL(await response.blob()) : ""))
      .catch(() => {
        cache.delete(key);
        return "";
      });
  cache.delete(key);
  cache.set(key, url);
  for (const [oldKey, oldURL] of cache) {
    if (cache.size <= maxCacheSize) break;
    cache.delete(oldKey);
    oldURL.then(URL.revokeObjectURL);
  }
  return url;
}

/** @type {WeakMap<Element, () => void>} */
const loaders = new WeakMap();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      loaders.get(target)?.();
    }
  },
  { rootMargin: "200px" },
);

/**
 * Returns the cover `id`. Without one it shows `icon`, on a colour that is derived from `name`.
 * @param {?string} id
 * @param {number} size
 * @param {string} name
 * @param {string} icon
 */
export function makeCover(id, size, name, icon = "music") {
  const frame = make("span", { className: "cover" });
  const showFallback = () => {
    const hue = [...name].reduce((hash, character) => (hash * 31 + character.charCodeAt(0)) % 360, 0);
    frame.style.setProperty("--hue", String(hue));
    frame.classList.toggle("generated", !!name);
    frame.replaceChildren(makeIcon(icon));
  };
  if (!id) {
    showFallback();
    return frame;
  }
  loaders.set(frame, async () => {
    const src = await loadCoverURL(id, size);
    if (src) frame.replaceChildren(make("img", { src, alt: "" }));
    else showFallback();
  });
  observer.observe(frame);
  return frame;
}

/**
 * Returns a blurred background in the colours of the cover `id`.
 * @param {?string} id
 */
export function makeBackdrop(id) {
  const backdrop = make("div", { className: "backdrop" });
  if (id) loadCoverURL(id, 96).then((url) => url && backdrop.style.setProperty("--cover", `url(${url})`));
  return backdrop;
}
