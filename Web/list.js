// A list of any length. Its chunks reserve their height, and only those near the viewport are fetched and have rows.

import { get } from "./api.js";
import { make, makeErrorPlaceholder, preserveFocus, setChildren } from "./dom.js";

/** A multiple of each column count in pages.css, so that a chunk fills its last row. */
const chunkLength = 120;

/**
 * @template {{count: number, items: any[]}} Reply
 * @param {string} path
 * @param {import("./api.js").Parameters} query
 * @param {object} delegate
 * @param {(item: Reply["items"][number], index: number) => HTMLElement[]} delegate.makeRows The last is the item's.
 * @param {(reply: Reply) => import("./dom.js").Child} delegate.handleFirstChunk Returns the list's empty state.
 * @param {() => void} [delegate.onRowsChanged]
 */
export function makePagedList(path, query, { makeRows, handleFirstChunk, onRowsChanged }) {
  const chunks = make("div", { className: "chunks" });
  const footer = make("div", {});
  /** @type {Map<Element, string>} The items of each chunk that has rows, as JSON. */
  const loaded = new Map();
  let requests = new AbortController();
  let count = 0;
  let isComplete = false;

  const getStart = (/** @type {Element} */ chunk) => [...chunks.children].indexOf(chunk) * chunkLength;
  const fetchChunk = (/** @type {number} */ start) =>
    /** @type {Promise<Reply>} */ (get(path, { ...query, start, count: chunkLength }, requests.signal));

  const fillChunk = (/** @type {Element} */ chunk, /** @type {Reply} */ { items }) => {
    const start = getStart(chunk);
    const json = JSON.stringify(items);
    if (start < 0 || loaded.get(chunk) === json) return;
    loaded.set(chunk, json);
    const rows = items.flatMap((item, offset) => {
      const elements = makeRows(item, start + offset);
      elements[elements.length - 1].dataset.index = String(start + offset);
      return elements;
    });
    preserveFocus(chunk, () => chunk.replaceChildren(...rows));
    onRowsChanged?.();
  };
  const loadChunk = async (/** @type {Element} */ chunk) => fillChunk(chunk, await fetchChunk(getStart(chunk)));

  const reportFailure = async (/** @type {() => Promise<unknown>} */ work) => {
    const { signal } = requests;
    await work().catch((error) => {
      if (signal.aborted) return;
      isComplete = false;
      resize(0);
      footer.replaceChildren(makeErrorPlaceholder(error, refresh));
    });
  };
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting && !loaded.has(target)) reportFailure(() => loadChunk(target));
        // The first chunk always has rows, and a hidden page keeps its rows for Back.
        const isFar = !isIntersecting && target.previousSibling && chunks.offsetParent;
        if (isFar && loaded.delete(target)) target.replaceChildren();
      }
    },
    { root: document.querySelector("main"), rootMargin: "1500px" },
  );

  const resize = (/** @type {number} */ newCount) => {
    count = newCount;
    const chunkCount = Math.ceil(count / chunkLength);
    for (const surplus of [...chunks.children].slice(chunkCount)) {
      loaded.delete(surplus);
      observer.unobserve(surplus);
      surplus.remove();
    }
    while (chunks.children.length < chunkCount) observer.observe(chunks.appendChild(make("ul", {})));
    chunks.querySelectorAll("ul").forEach((chunk, index) => {
      chunk.style.setProperty("--count", String(Math.min(chunkLength, count - index * chunkLength)));
    });
  };

  /** Aborts the pending requests. Returns whether the list is incomplete, and so needs a refresh. */
  const cancel = () => {
    requests.abort();
    requests = new AbortController();
    return !isComplete;
  };

  const refresh = () => {
    cancel();
    isComplete = false;
    return reportFailure(async () => {
      const reply = await fetchChunk(0);
      const emptyState = handleFirstChunk(reply);
      setChildren(footer, reply.count === 0 && emptyState);
      resize(reply.count);
      const [first, ...others] = chunks.children;
      if (first) fillChunk(first, reply);
      await Promise.all(others.filter((chunk) => loaded.has(chunk)).map(loadChunk));
      // Observing again reports the chunks whose requests were cancelled.
      observer.disconnect();
      for (const chunk of chunks.children) observer.observe(chunk);
      isComplete = true;
    });
  };

  const findRow = (/** @type {number} */ index) => chunks.querySelector(`[data-index="${index}"]`);

  const scrollToRow = async (/** @type {number} */ index, /** @type {ScrollLogicalPosition} */ block) => {
    const chunk = chunks.children[Math.floor(index / chunkLength)];
    if (chunk && !loaded.has(chunk)) await reportFailure(() => loadChunk(chunk));
    findRow(index)?.scrollIntoView({ block });
  };

  const element = make("div", { className: "list" }, chunks, footer);
  return { element, refresh, cancel, findRow, scrollToRow, getCount: () => count };
}
