// The view of one library list or search, with its headings, its A-Z index and its empty state.

import { post } from "./api.js";
import { askConfirmation } from "./dialogs.js";
import { make, makeLabels, makeLink, makePlaceholder, makeTextButton } from "./dom.js";
import { makeItemCover, makeRow, markPlayingRows, openItem, requestPlayback } from "./items.js";
import { makePagedList } from "./list.js";
import { makeMenuButton } from "./menus.js";
import { makeGrip } from "./reorder.js";
import { makeChangeDetector, state } from "./state.js";
import { askForStation } from "./stations.js";
import { tr } from "./words.js";

/** @typedef {import("./items.js").Item} Item */
/** @typedef {{title: string, text: ?string, step: ?{id: string, title: string}}} EmptyState */

/**
 * @typedef {object} ListReply
 * @property {number} count
 * @property {Item[]} items
 * @property {string} layout
 * @property {boolean} follows_listening
 * @property {EmptyState["step"]} add_step
 * @property {string[]} actions
 * @property {?string} summary
 * @property {{letter: string, start: number}[]} sections
 * @property {{start: number, item: Item}[]} headings
 * @property {{id: string, title: string, list: string, selected: boolean}[]} sorts
 * @property {?EmptyState} empty
 */

/** A shorter list has no index. */
const minIndexedCount = 24;

/**
 * The action of each case of `EmptyState.NextStep`.
 * @type {Record<string, () => unknown>}
 */
export const nextSteps = {
  addMusic: () => (location.hash = "#add"),
  addStation: () => askForStation(),
  addPodcast: () => (location.hash = makeLink("settings", { path: "settings.library/settings.music/podcasts" })),
  browse: () => (location.hash = "#library"),
};

/**
 * @param {?EmptyState} empty
 * @param {string} icon
 */
export function makeEmptyState(empty, icon = "music") {
  if (!empty) return null;
  const { title, text, step } = empty;
  const button = step && makeTextButton(step.title, nextSteps[step.id], { isPrimary: true });
  return makePlaceholder(icon, title, text, button);
}

/**
 * Returns a strip of letters, which scrolls the list at a tap or a drag.
 * @param {ListReply["sections"]} sections
 * @param {(index: number) => unknown} scrollTo
 */
function makeIndexStrip(sections, scrollTo) {
  const input = make("input", { type: "range", label: tr("A–Z"), max: String(sections.length - 1), value: "0" });
  const bubble = make("output", { hidden: true });
  const showSection = (/** @type {number} */ index) => {
    input.valueAsNumber = index;
    const { letter, start } = sections[input.valueAsNumber];
    if (bubble.textContent !== letter) scrollTo(start);
    bubble.textContent = letter;
    input.setAttribute("aria-valuetext", letter);
  };
  input.oninput = () => showSection(input.valueAsNumber);
  const letters = make("div", {}, ...sections.map(({ letter }) => make("span", {}, letter)));
  letters.setAttribute("aria-hidden", "true");
  const followPointer = (/** @type {PointerEvent} */ { clientY }) => {
    const { top, height } = letters.getBoundingClientRect();
    showSection(Math.floor(((clientY - top) / height) * sections.length));
  };
  letters.onpointerdown = (event) => {
    letters.setPointerCapture(event.pointerId);
    letters.onpointermove = followPointer;
    Object.assign(bubble, { hidden: false, textContent: "" });
    followPointer(event);
  };
  letters.onlostpointercapture = () => {
    letters.onpointermove = null;
    bubble.hidden = true;
  };
  return make("div", { className: "index" }, input, letters, bubble);
}

/**
 * @param {import("./api.js").Parameters} query A `list` or a `search`.
 * @param {object} options
 * @param {?string} [options.layout] The layout from the item that opened the list, which overrides the list's own.
 * @param {string} [options.artist] The artist of an album, which its tracks do not repeat.
 * @param {?string} [options.playlist] The list's name, if it is a saved playlist that may be edited.
 * @param {(reply: ListReply) => void} [options.onReply]
 * @param {boolean} [options.showsEmptyState]
 */
export function makeBrowseView(query, { layout, artist, playlist, onReply, showsEmptyState = true }) {
  /** @type {ListReply} */
  let listing;
  const indexSlot = make("div", {});
  const haveSectionsChanged = makeChangeDetector();
  const hasLibraryChanged = makeChangeDetector();
  const hasListeningChanged = makeChangeDetector();
  let needsRefresh = false;

  const makeRemoveChoice = (/** @type {Item} */ { title, key }, /** @type {number} */ index) => {
    const run = async () => {
      if (!playlist || !(await askConfirmation(tr("Remove “%s”?", title), playlist, tr("Remove")))) return;
      await post("playlists", { ...query, action: "remove", name: playlist, index, key });
    };
    return !!playlist && { title: tr("Remove"), icon: "remove", isDestructive: true, run };
  };
  const makeHeading = (/** @type {{item: Item}} */ { item: { title, subtitle, list: id } }) => {
    const target = { list: id || "", title };
    const play = () => requestPlayback("library", { ...target, action: "play" });
    const button = make("button", { className: "row", onclick: play }, makeLabels(title, subtitle));
    return make("li", { className: "heading" }, button, makeMenuButton(title, target));
  };
  const makeRows = (/** @type {Item} */ item, /** @type {number} */ index) => {
    const target = { ...query, index, key: item.key };
    const style = layout || listing.layout;
    const number = make("span", { className: "number" }, String(item.number || index + 1));
    const leading = style === "album" ? number : makeItemCover(item, style === "grid" ? 320 : 96);
    const caption = style === "album" && item.caption === artist ? null : item.caption;
    const select = () => (item.list ? openItem(item) : requestPlayback("library", { ...target, action: "play" }));
    const menuButton = makeMenuButton(item.title, target, { extraChoices: [makeRemoveChoice(item, index)] });
    const sendMove = (/** @type {number} */ to) =>
      post("playlists", { ...target, action: "move", name: playlist || "", to });
    const grip = !!playlist && makeGrip(item.title, index, list, sendMove);
    const headings = listing.headings.filter(({ start }) => start === index).map(makeHeading);
    return [...headings, make("li", {}, makeRow({ ...item, caption }, leading, select), menuButton, grip)];
  };
  const handleFirstChunk = (/** @type {ListReply} */ reply) => {
    listing = reply;
    list.element.classList.toggle("grid", (layout || reply.layout) === "grid");
    const sections = reply.count >= minIndexedCount && reply.sections.length > 1 ? reply.sections : [];
    if (haveSectionsChanged(sections)) {
      indexSlot.replaceChildren(sections.length ? makeIndexStrip(sections, (at) => list.scrollToRow(at, "start")) : "");
    }
    onReply?.(reply);
    return showsEmptyState && makeEmptyState(reply.empty, reply.add_step?.id === "addStation" ? "radio" : "music");
  };
  const onRowsChanged = () => markPlayingRows(element);
  /** @type {ReturnType<typeof makePagedList<ListReply>>} */
  const list = makePagedList("library", query, { makeRows, handleFirstChunk, onRowsChanged });
  const element = make("div", { className: "browse" }, list.element, indexSlot);

  const update = () => {
    markPlayingRows(element);
    const { library, listening, settings } = state.revisions;
    if (hasLibraryChanged(library, query.sorted && settings)) needsRefresh = true;
    if (hasListeningChanged(listening) && listing?.follows_listening) needsRefresh = true;
    if (needsRefresh) list.refresh();
    needsRefresh = false;
  };
  const hide = () => void (needsRefresh = list.cancel());
  return { element, update, hide };
}
