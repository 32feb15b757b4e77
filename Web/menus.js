// The menu of a library item. The server lists its actions, from the model that the screen uses.

import { get, post } from "./api.js";
import { askConfirmation, showMenu, showPrompt } from "./dialogs.js";
import { makeIconButton, makeLink } from "./dom.js";
import { openItem, requestPlayback } from "./items.js";
import { showToast } from "./notices.js";
import { tr } from "./words.js";

/** @typedef {import("./api.js").Parameters} Parameters */

/**
 * @typedef {object} Action
 * @property {string} id
 * @property {string} title
 * @property {boolean} on
 * @property {?string} value The initial text of the action's prompt.
 * @property {?{title: string, text: ?string, button: string}} confirmation
 * @property {?import("./items.js").Item} item The item that the action opens.
 */

/** @typedef {{target: Parameters, item: import("./items.js").Item, action: Action, onRemoved?: () => void}} Context */

const longPressDuration = 500;

/** @param {Context} context */
const postAction = ({ target, action }, value = "") => post("menu", { ...target, action: action.id, value });

/** @param {Context} context */
const playTarget = ({ target, action }) => requestPlayback("menu", { ...target, action: action.id });

/** @param {Context} context */
async function enqueueTarget(context) {
  await postAction(context);
  showToast(tr("Added to queue"));
}

/** @param {Context} context */
async function toggleFavourite(context) {
  await postAction(context);
  if (context.action.on) showToast(tr("Removed"), () => post("menu", { action: "undo" }));
  else showToast(tr("Added to favourites"));
}

/** @param {Context} context */
async function saveStation(context) {
  await postAction(context);
  showToast(tr("Added “%s”", context.item.title));
}

/** Returns the playlists that the user has saved. */
export async function fetchPlaylistNames() {
  /** @type {string[]} */
  const names = [];
  for (let start = 0; ; start += 200) {
    /** @type {{items: import("./items.js").Item[], count: number}} */
    const { items, count } = await get("library", { list: "playlists", start, count: 200 });
    names.push(...items.filter((item) => item.saved).map((item) => item.title));
    if (start + 200 >= count) return names;
  }
}

/** @param {Context} context */
async function addToPlaylist({ target, action }) {
  const add = async (/** @type {string} */ name) => {
    await post("playlists", { ...target, action: "add", name });
    showToast(tr("Added to “%s”", name));
  };
  const create = () => showPrompt(tr("New playlist"), [{ label: tr("Name"), kind: "name" }], add);
  const saved = (await fetchPlaylistNames()).map((title) => ({ title, icon: "playlist", run: () => add(title) }));
  showMenu(action.title, [{ title: tr("New playlist"), icon: "add", run: create }, ...saved]);
}

/**
 * @param {Context} context
 * @param {import("./dialogs.js").Field} field
 */
function askForValue(context, field) {
  const submit = (/** @type {string} */ value) => postAction(context, value).then(context.onRemoved);
  showPrompt(context.action.title, [{ ...field, value: context.action.value || "" }], submit);
}

/** @param {Context} context */
function assignCard({ target }) {
  const query = Object.entries(target).map(([name, value]) => [name, String(value)]);
  location.hash = makeLink("settings", { form: "card", ...Object.fromEntries(query) });
}

/** @param {Context} context */
const removeTarget = (context) => postAction(context).then(context.onRemoved);

/**
 * The icon and the handler of each case of `ItemAction.Kind`.
 * @type {Record<string, {icon: string, run: (context: Context) => unknown}>}
 */
const actionKinds = {
  play: { icon: "play", run: playTarget },
  shuffle: { icon: "shuffle", run: playTarget },
  next: { icon: "next", run: enqueueTarget },
  add: { icon: "queue", run: enqueueTarget },
  favourite: { icon: "heart", run: toggleFavourite },
  album: { icon: "library", run: ({ action }) => action.item && openItem(action.item) },
  artist: { icon: "person", run: ({ action }) => action.item && openItem(action.item) },
  playlist: { icon: "playlist", run: addToPlaylist },
  card: { icon: "card", run: assignCard },
  edit: { icon: "grip", run: ({ item }) => openItem(item) },
  rename: { icon: "edit", run: (context) => askForValue(context, { label: tr("Name"), kind: "name" }) },
  address: { icon: "globe", run: (context) => askForValue(context, { label: tr("Address"), kind: "url" }) },
  delete: { icon: "remove", run: removeTarget },
  played: { icon: "check", run: postAction },
  download: { icon: "update", run: postAction },
  refresh: { icon: "refresh", run: postAction },
  save: { icon: "add", run: saveStation },
  clear: { icon: "remove", run: postAction },
};

/**
 * @typedef {object} MenuOptions
 * @property {(import("./dialogs.js").Choice | false)[]} [extraChoices]
 * @property {string[]} [omitted] The ids of the actions that the page already offers.
 * @property {() => void} [onRemoved] Called after the item has been deleted or renamed.
 */

/**
 * @param {Parameters} target
 * @param {MenuOptions} options
 */
export async function showItemMenu(target, { extraChoices = [], omitted = [], onRemoved } = {}) {
  /** @type {{item: import("./items.js").Item, actions: Action[]}} */
  const { item, actions } = await get("menu", target);
  const makeChoice = (/** @type {Action} */ action) => {
    const { id, title, on, confirmation } = action;
    const run = async () => {
      if (confirmation && !(await askConfirmation(confirmation.title, confirmation.text, confirmation.button))) return;
      await actionKinds[id].run({ target, item, action, onRemoved });
    };
    return { title, run, icon: actionKinds[id].icon, isSelected: on || undefined, isDestructive: !!confirmation };
  };
  const choices = actions.filter(({ id }) => !omitted.includes(id)).map(makeChoice);
  showMenu(item.title, [...choices, ...extraChoices], { text: item.caption });
}

/**
 * @param {string} title
 * @param {Parameters} target
 * @param {MenuOptions} [options]
 */
export const makeMenuButton = (title, target, options) =>
  makeIconButton("more", tr("More for %s", title), () => showItemMenu(target, options));

/** Makes a long press or a secondary click on a row open its menu, as holding it does on the screen. */
export function installLongPress() {
  let timer = 0;
  const findMenuButton = (/** @type {Event} */ { target }) => {
    const row = target instanceof Element ? target.closest("li > .row") : null;
    return row?.parentElement?.querySelector(".icon-more")?.parentElement;
  };
  let hasOpened = false;
  const openMenu = (/** @type {HTMLElement} */ button) => {
    clearTimeout(timer);
    if (!hasOpened) button.click();
    hasOpened = true;
  };
  document.addEventListener("pointerdown", (event) => {
    const button = findMenuButton(event);
    hasOpened = false;
    if (button) timer = setTimeout(() => openMenu(button), longPressDuration);
  });
  for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, () => clearTimeout(timer));
  document.addEventListener("keydown", () => (hasOpened = false));
  document.addEventListener("contextmenu", (event) => {
    const button = findMenuButton(event);
    if (!button) return;
    event.preventDefault();
    openMenu(button);
  });
  // The release that ends a long press must neither play the row nor dismiss the menu.
  document.addEventListener("click", (event) => void (hasOpened && event.stopPropagation()), { capture: true });
}
