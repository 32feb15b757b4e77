// The library's tabs, and the page of a list that was opened from an item.

import { get, post } from "./api.js";
import { makeBrowseView, nextSteps } from "./browse.js";
import { makeBackdrop, makeCover } from "./covers.js";
import { showMenu } from "./dialogs.js";
import { goBack, make, makeBackButton, makeLink, makeTextButton, markCurrent, setChildren } from "./dom.js";
import { getCategoryIcon, requestPlayback } from "./items.js";
import { makeMenuButton } from "./menus.js";
import { makeSourceButton } from "./sources.js";
import { isOwner, makeChangeDetector, state } from "./state.js";
import { tr } from "./words.js";

/** @typedef {import("./browse.js").ListReply} ListReply */
/** @typedef {import("./dom.js").Page} Page */

/** @type {import("./items.js").Item[]} The roots as last fetched, so that the tabs do not flicker between pages. */
let roots = [];
const haveRootsChanged = makeChangeDetector();

/**
 * Returns a bar with a tab for each root of each provider.
 * @param {string} selectedRoot
 */
function makeTabs(selectedRoot) {
  const bar = make("nav", { className: "tabs", label: tr("Library") });
  const makeTab = (/** @type {import("./items.js").Item} */ { list, title, layout }) => {
    const href = makeLink("library", { root: list || "", layout: layout || "" });
    const tab = make("a", { href, className: "pill" }, title);
    tab.onclick = (event) => {
      event.preventDefault();
      location.replace(href);
    };
    return markCurrent(tab, list === selectedRoot);
  };
  const revealSelection = () =>
    bar.querySelector("[aria-current=true]")?.scrollIntoView({ inline: "center", block: "nearest" });
  const showTabs = () => {
    bar.replaceChildren(...roots.map(makeTab));
    requestAnimationFrame(revealSelection);
  };
  showTabs();
  if (haveRootsChanged(state.lists) || !roots.length) {
    get("library", { list: "roots" }).then((/** @type {ListReply} */ { items }) => {
      roots = items;
      showTabs();
    });
  }
  return bar;
}

/**
 * @param {ListReply["sorts"]} sorts
 * @param {(sort: ListReply["sorts"][number]) => unknown} select
 */
function makeSortButton(sorts, select) {
  const choices = sorts.map((sort) => ({ title: sort.title, isSelected: sort.selected, run: () => select(sort) }));
  const title = sorts.find((sort) => sort.selected)?.title;
  return !!title && makeTextButton(title, () => showMenu(tr("Sort by"), choices), { icon: "sort" });
}

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function makeLibraryPage(query) {
  const root = query.get("root") || state.lists[0];
  const actions = make("div", { className: "buttons" });
  const haveActionsChanged = makeChangeDetector();
  const sortKey = `sort ${root}`;

  const selectSort = async (/** @type {ListReply["sorts"][number]} */ { id, list }) => {
    // The owner's choice is the device's setting. A guest's lasts for this visit.
    if (isOwner()) await post("sort", { list: root, id });
    else sessionStorage.setItem(sortKey, list);
    showList(list);
  };
  const onReply = (/** @type {ListReply} */ { sorts, add_step: addStep, count, actions: allowed }) => {
    const hasMenu = count > 0 && allowed.includes("clear");
    if (!haveActionsChanged(sorts, addStep, count > 0, hasMenu)) return;
    const addButton = addStep && makeTextButton(addStep.title, nextSteps[addStep.id], { icon: "add" });
    const menuButton = hasMenu && makeMenuButton(tr("Library"), { list: root });
    setChildren(actions, ...(count > 0 ? [makeSortButton(sorts, selectSort), addButton, menuButton] : []));
  };
  const makeView = (/** @type {?string} */ sortedList) =>
    makeBrowseView(sortedList ? { list: sortedList } : { list: root, sorted: true }, {
      layout: query.get("layout"),
      onReply,
    });
  let view = makeView(sessionStorage.getItem(sortKey));
  const showList = (/** @type {string} */ list) => {
    const previous = view;
    previous.hide();
    view = makeView(list);
    previous.element.replaceWith(view.element);
    view.element.closest("main")?.scrollTo(0, 0);
    view.update();
  };
  const sourceButton = makeSourceButton();
  const header = make("header", {}, make("h1", {}, tr("Library")), actions, sourceButton.element);
  const element = make("div", {}, make("div", { className: "sticky" }, header, makeTabs(root)), view.element);
  return { element, update: () => [view, sourceButton].forEach((part) => part.update()), hide: () => view.hide() };
}

/**
 * Returns the head of an album, a book or another list: its cover, its names and `children`.
 * @param {Record<string, ?string>} item The members of the item that opened the list.
 * @param {...import("./dom.js").Child} children
 */
export function makeHero({ title, subtitle, cover, category }, ...children) {
  const hasCover = ["album", "book", "playlist"].includes(category || "");
  const picture = hasCover && makeCover(cover, 720, title || "", getCategoryIcon(category));
  const names = make("div", {}, make("h1", {}, title), subtitle && make("p", {}, subtitle), ...children);
  return make("div", { className: "hero" }, hasCover && makeBackdrop(cover), picture, names);
}

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function makeListPage(query) {
  const item = Object.fromEntries(query);
  const target = { list: item.list, title: item.title || "", subtitle: item.subtitle || "" };
  const summaryLabel = make("small", {});
  const buttons = make("div", { className: "buttons" });
  const haveActionsChanged = makeChangeDetector();
  const play = (/** @type {string} */ action) => requestPlayback("library", { ...target, action });

  const onReply = (/** @type {ListReply} */ { summary, actions, count }) => {
    summaryLabel.textContent = summary;
    const allowed = count > 0 ? actions : [];
    if (!haveActionsChanged(allowed)) return;
    setChildren(
      buttons,
      allowed.includes("play") && makeTextButton(tr("Play"), () => play("play"), { icon: "play", isPrimary: true }),
      allowed.includes("shuffle") && makeTextButton(tr("Shuffle"), () => play("shuffle"), { icon: "shuffle" }),
    );
  };
  const playlist = isOwner() && item.saved ? item.title : null;
  const view = makeBrowseView({ list: item.list }, { layout: item.layout, artist: item.subtitle, playlist, onReply });
  const menuButton = makeMenuButton(item.title, target, { omitted: ["play", "shuffle", "edit"], onRemoved: goBack });
  const header = make("header", { className: "floating" }, makeBackButton(), menuButton);
  return { ...view, element: make("div", {}, header, makeHero(item, summaryLabel, buttons), view.element) };
}
