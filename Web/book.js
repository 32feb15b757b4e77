// The page of an audiobook: its progress, chapters and bookmarks. Without a `list`, it shows the current book.

import { get, post } from "./api.js";
import { askConfirmation, showMenu } from "./dialogs.js";
import { make, makeBackButton, makeIconButton, makeLoader, makeTextButton, markCurrent } from "./dom.js";
import { makeIcon } from "./icons.js";
import { makeRow } from "./items.js";
import { makeHero } from "./library.js";
import { showItemMenu } from "./menus.js";
import { showToast } from "./notices.js";
import { isAdvancing, makeChangeDetector, sendCommand, state } from "./state.js";
import { tr } from "./words.js";

/** @typedef {{part: number, seconds: number}} Position */
/** @typedef {{title: string, caption: ?string, duration: ?number, position: Position}} Entry */

/**
 * @typedef {object} Book
 * @property {string} title
 * @property {?string} author
 * @property {?string} cover
 * @property {string} summary
 * @property {?number} progress
 * @property {?number} chapter The index of the current chapter.
 * @property {Entry[]} chapters
 * @property {Entry[]} bookmarks
 * @property {{id: string, title: string}[]} actions
 */

/** The interval at which the progress is fetched during playback. */
const refreshInterval = 15000;

/**
 * @param {URLSearchParams} query
 * @returns {import("./dom.js").Page}
 */
export function makeBookPage(query) {
  const list = query.get("list");
  /** @type {import("./api.js").Parameters} */
  const target = list ? { list } : {};
  const content = make("div", {});
  const hasStateChanged = makeChangeDetector();
  let timer = 0;

  const perform = async (/** @type {string} */ action, /** @type {Position | {}} */ position = {}) => {
    const { undoable, previous } = await post("book", { ...target, ...position, action });
    if (undoable) showToast(tr("Queue replaced"), () => sendCommand("undo"));
    if (previous) showToast(tr("Position changed"), () => post("book", { ...target, ...previous, action: "seek" }));
    await reload();
  };
  const removeBookmark = async (/** @type {Position} */ position) => {
    await perform("remove_bookmark", position);
    showToast(tr("Removed"), () => perform("add_bookmark", position));
  };

  const render = (/** @type {Book} */ book) => {
    const findAction = (/** @type {string} */ id) => book.actions.find((action) => action.id === id);
    const makeButton = (/** @type {string} */ id, /** @type {string} */ icon) => {
      const action = findAction(id);
      return action && makeTextButton(action.title, () => perform(id), { icon, isPrimary: id === "play" });
    };
    const makeChoices = (/** @type {string} */ id, /** @type {string} */ icon) => {
      const action = findAction(id);
      if (!action) return [];
      const isConfirmed = async () => id !== "finish" || askConfirmation(book.title, book.summary, action.title);
      return [{ title: action.title, icon, run: async () => (await isConfirmed()) && perform(id) }];
    };
    const extraChoices = [...makeChoices("restart", "restore"), ...makeChoices("finish", "check")];
    const showActions = () =>
      list
        ? showItemMenu({ list, title: book.title }, { omitted: ["play"], extraChoices })
        : showMenu(book.title, extraChoices);
    const makeEntryRow = (/** @type {Entry} */ entry, /** @type {Node | string} */ leading) =>
      makeRow(entry, make("span", { className: "number" }, leading), () => perform("seek", entry.position));
    const makeBookmark = (/** @type {Entry} */ entry) => {
      const label = `${tr("Remove the bookmark")}: ${entry.title}`;
      const removeButton = makeIconButton("close", label, () => removeBookmark(entry.position));
      return make("li", {}, makeEntryRow(entry, makeIcon("bookmark")), findAction("remove_bookmark") && removeButton);
    };
    const makeChapter = (/** @type {Entry} */ entry, /** @type {number} */ index) =>
      make("li", {}, markCurrent(makeEntryRow(entry, String(index + 1)), index === book.chapter));
    const makeSection = (/** @type {string} */ title, /** @type {Node[]} */ rows) =>
      rows.length > 0 && make("section", { className: "list" }, make("h2", {}, title), make("ul", {}, ...rows));

    const hasMenu = !!list || extraChoices.length > 0;
    const menuButton = hasMenu && makeIconButton("more", tr("More for %s", book.title), showActions);
    return [
      make("header", { className: "floating" }, makeBackButton(), menuButton),
      makeHero(
        { title: book.title, subtitle: book.author, cover: book.cover, category: "book" },
        make("small", {}, book.summary),
        !!book.progress && make("progress", { value: book.progress, label: tr("Position") }),
        make("div", { className: "buttons" }, makeButton("play", "play"), makeButton("add_bookmark", "bookmark")),
      ),
      makeSection(tr("Bookmarks"), book.bookmarks.map(makeBookmark)),
      makeSection(tr("Chapters"), book.chapters.map(makeChapter)),
    ];
  };
  const reload = makeLoader(content, async () => {
    clearTimeout(timer);
    if (isAdvancing()) timer = setTimeout(reload, refreshInterval);
    return render(await get("book", target));
  });
  const update = () => hasStateChanged(state.track?.key, state.state, state.position, state.speed) && reload();
  return { element: content, update, hide: () => clearTimeout(timer) };
}
