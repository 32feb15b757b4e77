// Translation into the browser's language, from the same catalogues as the touchscreen uses.

const root = document.documentElement;
const supported = (root.dataset.languages || "").split(" ");

export const language =
  navigator.languages.map((name) => name.slice(0, 2)).find((code) => supported.includes(code)) || "en";

/** @type {Record<string, string>} */
let words = {};

export async function loadWords() {
  root.lang = language;
  root.dir = root.dataset.rightToLeft?.split(" ").includes(language) ? "rtl" : "ltr";
  if (language === "en") return;
  words = await fetch(`${root.dataset.version}/words-${language}.json`).then(
    (response) => response.json(),
    () => ({}),
  );
}

/**
 * Returns the translation of `text`. Each `%s` takes the next value, and `%2$s` the second.
 * @param {string} text
 * @param {...(string | number)} values
 */
export function tr(text, ...values) {
  let next = 0;
  // In right-to-left text, isolation keeps a Latin name from reordering its neighbours.
  const isolate = (/** @type {unknown} */ value) => (root.dir === "rtl" ? `\u2068${value}\u2069` : String(value));
  return (words[text] || text).replace(/%(?:(\d)\$)?s/g, (_, index) => isolate(values[index ? index - 1 : next++]));
}

/** @param {number} seconds */
export function formatTime(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const pad = (/** @type {number} */ value) => String(value).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${whole < 3600 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`}:${pad(whole % 60)}`;
}

export const formatNumber = (/** @type {number} */ value) => value.toLocaleString(`${language}-u-nu-latn`);

export const joinWithDots = (/** @type {(?string | false | undefined)[]} */ ...parts) =>
  parts.filter(Boolean).join(" · ");
