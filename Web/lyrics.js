// The lyrics of the current track. Timed lyrics follow the music, and a tap on a line seeks to it.

import { get } from "./api.js";
import { makeEmptyState } from "./browse.js";
import { make, makeHeader, makeLoader, markCurrent } from "./dom.js";
import { getPosition, hasRight, isAdvancing, makeChangeDetector, sendCommand, state } from "./state.js";
import { tr } from "./words.js";

/** @typedef {{start: ?number, text: string}} Line */

/** The time after the user has scrolled during which the page does not. */
const scrollPause = 4000;

/** @returns {import("./dom.js").Page} */
export function makeLyricsPage() {
  const content = make("div", { className: "lyrics" });
  const hasTrackChanged = makeChangeDetector();
  /** @type {{start: number, element: HTMLElement}[]} */
  let timedLines = [];
  let timer = 0;
  let userScrollTime = -Infinity;

  const makeLine = (/** @type {Line} */ { start, text }) => {
    if (start === null || !text) return make("p", {}, text);
    const element = make("button", { disabled: !hasRight("seek"), onclick: () => sendCommand("seek", start) }, text);
    timedLines.push({ start, element });
    return element;
  };
  const reload = makeLoader(content, async () => {
    const { lines, truncated, empty } = await get("lyrics");
    timedLines = [];
    if (!lines.length) return [makeEmptyState(empty, "lyrics")];
    return [...lines.map(makeLine), truncated && make("small", {}, tr("The rest is too long to show"))];
  });
  const followPosition = () => {
    clearTimeout(timer);
    const position = getPosition();
    const currentStart = timedLines.filter(({ start }) => start <= position).pop()?.start;
    for (const { start, element } of timedLines) markCurrent(element, start === currentStart);
    if (performance.now() - userScrollTime > scrollPause) {
      content.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center", behavior: "smooth" });
    }
    const next = timedLines.find(({ start }) => start > position);
    if (!next || !isAdvancing()) return;
    timer = setTimeout(followPosition, ((next.start - position) * 1000) / (state.speed || 1));
  };
  for (const name of ["wheel", "touchmove"]) {
    content.addEventListener(name, () => (userScrollTime = performance.now()), { passive: true });
  }
  const update = async () => {
    if (hasTrackChanged(state.track?.key)) await reload();
    if (content.isConnected) followPosition();
  };
  const header = makeHeader(state.lyrics_title || tr("Lyrics"));
  return { element: make("div", {}, header, content), update, hide: () => clearTimeout(timer) };
}
