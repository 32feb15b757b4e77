// The home page: shelves of covers that scroll sideways.

import { get } from "./api.js";
import { makeEmptyState } from "./browse.js";
import { make, makeLink, makeLoader, makeTextButton } from "./dom.js";
import { makeItemCover, makeRow, markPlayingRows, openItem, requestPlayback } from "./items.js";
import { makeMenuButton } from "./menus.js";
import { isOwner, makeChangeDetector, state } from "./state.js";
import { tr } from "./words.js";

/** @typedef {import("./items.js").Item} Item */
/** @typedef {{id: string, title: string, list: ?Item, items: Item[]}} Shelf */

/** @param {Shelf} shelf */
function makeShelf({ id, title, list, items }) {
  const makeTile = (/** @type {Item} */ item) => {
    const target = { shelf: id, key: item.key };
    const tile = makeRow({ ...item, duration: null }, makeItemCover(item, 320), () => requestPlayback("home", target));
    const open = { title: tr("Open"), icon: "chevron", run: () => openItem(item) };
    return make("li", {}, tile, makeMenuButton(item.title, target, { extraChoices: [!!item.list && open] }));
  };
  const seeAll = list && make("button", { className: "link", onclick: () => openItem(list) }, tr("See all"));
  const heading = make("div", {}, make("h2", {}, title), seeAll);
  return make("section", { className: "shelf" }, heading, make("ul", { className: "grid" }, ...items.map(makeTile)));
}

/** @returns {import("./dom.js").Page} */
export function makeHomePage() {
  const content = make("div", {});
  // The shelves of added providers load separately, since they can be slow.
  const addedShelves = make("div", {});
  const reloadAdded = makeLoader(addedShelves, async () => (await get("home", { added: true })).shelves.map(makeShelf));
  const hasLibraryChanged = makeChangeDetector();
  const hasChanged = makeChangeDetector();
  const hasReplyChanged = makeChangeDetector();
  /** @type {import("./dom.js").Child[]} */
  let children = [];

  const makeShortcut = (/** @type {{id: string, title: string}} */ { id, title }) =>
    makeTextButton(title, () => requestPlayback("home", { shortcut: id }), { icon: "shuffle" });
  const reload = makeLoader(content, async () => {
    const reply = await get("home");
    if (!hasReplyChanged(reply)) return children;
    const shortcuts = make("div", { className: "tabs" }, ...reply.shortcuts.map(makeShortcut));
    children = reply.shelves.length ? [shortcuts, ...reply.shelves.map(makeShelf)] : [makeEmptyState(reply.empty)];
    return children;
  });
  const update = async () => {
    const { revisions, track, queue } = state;
    if (hasLibraryChanged(revisions.library)) reloadAdded();
    if (hasChanged(revisions.library, revisions.listening, track?.key, queue.version, state.state)) await reload();
    markPlayingRows(content);
  };
  const addMusic = () => (location.hash = makeLink("add"));
  const addButton = isOwner() && makeTextButton(tr("Add music"), addMusic, { icon: "add" });
  const header = make("header", {}, make("h1", {}, tr("Home")), addButton);
  return { element: make("div", {}, header, content, addedShelves), update };
}
