// The rows and tiles of library items, and what a tap on one does.

import { post } from "./api.js";
import { makeCover } from "./covers.js";
import { make, makeLabels, makeLink, markCurrent } from "./dom.js";
import { makeIcon } from "./icons.js";
import { showToast } from "./notices.js";
import { hasRight, sendCommand, state } from "./state.js";
import { formatTime, tr } from "./words.js";

/**
 * @typedef {object} Item
 * @property {string} key
 * @property {string} title
 * @property {?string} subtitle
 * @property {?string} caption The second line, as the screen shows it in this list.
 * @property {string} category
 * @property {?string} cover
 * @property {?number} duration
 * @property {?number} number
 * @property {?number} progress
 * @property {?string} list The id of the list that the item opens.
 * @property {?string} layout The layout of that list.
 * @property {boolean} offline
 * @property {boolean} saved
 */

/** @type {Record<string, string>} */
const categoryIcons = {
  directory: "folder",
  playlist: "playlist",
  station: "radio",
  book: "bookmark",
  artist: "person",
};

export const getCategoryIcon = (/** @type {?string} */ category) => categoryIcons[category || ""] || "music";

/**
 * Opens the list of `item`. The link carries what the item says about that list, for the page's header.
 * @param {Item} item
 */
export function openItem({ list, title, subtitle, cover, layout, category, saved }) {
  const members = Object.entries({ list, title, subtitle, cover, layout, category, saved });
  const query = Object.fromEntries(members.flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
  location.hash = makeLink(category === "book" ? "book" : "list", query);
}

/**
 * Posts a request that replaces the queue, and offers to undo it.
 * @param {string} path
 * @param {import("./api.js").Parameters} parameters
 */
export async function requestPlayback(path, parameters) {
  const hadQueue = state.queue.length > 0;
  const { undoable } = await post(path, parameters);
  if (undoable && hadQueue && hasRight("queue")) showToast(tr("Queue replaced"), () => sendCommand("undo"));
}

/**
 * @param {Pick<Item, "title" | "caption" | "duration"> & Partial<Item>} item
 * @param {Node} leading
 * @param {() => unknown} action
 */
export function makeRow(item, leading, action) {
  const labels = makeLabels(item.title, item.caption);
  if (item.progress) labels.append(make("progress", { value: item.progress, label: tr("Position") }));
  const duration = !!item.duration && make("small", { className: "duration" }, formatTime(item.duration));
  const className = item.offline ? "row offline" : "row";
  const row = make("button", { className, onclick: action }, leading, labels, makeIcon("playing"), duration);
  row.dataset.key = item.key;
  return row;
}

/**
 * @param {Item} item
 * @param {number} size
 */
export function makeItemCover({ category, cover, title }, size) {
  const isDirectory = category === "directory";
  return makeCover(isDirectory ? null : cover, size, isDirectory ? "" : title, getCategoryIcon(category));
}

/** @param {Element} container */
export function markPlayingRows(container) {
  for (const row of container.querySelectorAll(".row")) {
    markCurrent(row, row.getAttribute("data-key") === state.track?.key);
  }
}
