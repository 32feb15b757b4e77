// The queue page.

import { post } from "./api.js";
import { makeEmptyState } from "./browse.js";
import { makeCover } from "./covers.js";
import { askConfirmation, showPrompt } from "./dialogs.js";
import { make, makeIconButton, makeTextButton, markCurrent } from "./dom.js";
import { makeRow } from "./items.js";
import { makePagedList } from "./list.js";
import { fetchPlaylistNames } from "./menus.js";
import { showToast } from "./notices.js";
import { makeGrip } from "./reorder.js";
import { hasRight, isOwner, makeChangeDetector, sendCommand, state } from "./state.js";
import { tr } from "./words.js";

/** @typedef {{id: number, title: string, name: string, caption: ?string, cover: ?string, duration: ?number}} Entry */
/** @typedef {{count: number, items: Entry[], empty: ?import("./browse.js").EmptyState}} QueueReply */

/**
 * @param {import("./api.js").Parameters} edit
 * @param {string} outcome
 */
async function editWithUndo(edit, outcome) {
  await post("queue", edit);
  showToast(outcome, () => sendCommand("undo"));
}

/** @param {string} name */
async function saveQueue(name) {
  const exists = (await fetchPlaylistNames()).some((other) => other.toLowerCase() === name.trim().toLowerCase());
  if (exists && !(await askConfirmation(tr("This playlist already exists"), name, tr("Replace it")))) return;
  await post("playlists", { action: "save", name });
  showToast(tr("Saved “%s”", name));
}

/** @returns {import("./dom.js").Page} */
export function makeQueuePage() {
  const hasVersionChanged = makeChangeDetector();
  let hasScrolled = false;

  const makeRows = (/** @type {Entry} */ entry, /** @type {number} */ index) => {
    const { id, name: title } = entry;
    const play = () => post("queue", { action: "play", id });
    const row = makeRow({ ...entry, title }, makeCover(entry.cover, 96, title), play);
    row.disabled = !hasRight("skip");
    if (!hasRight("queue")) return [make("li", {}, row)];
    const remove = () => editWithUndo({ action: "remove", id }, tr("Removed"));
    const grip = makeGrip(title, index, list, (to) => post("queue", { action: "move", id, to }));
    return [make("li", {}, row, makeIconButton("close", `${tr("Remove")}: ${title}`, remove), grip)];
  };
  const markCurrentEntry = () => {
    for (const item of list.element.querySelectorAll("li")) {
      markCurrent(item.children[0], item.dataset.index === String(state.queue.place));
    }
  };
  const handleFirstChunk = (/** @type {QueueReply} */ { empty }) => makeEmptyState(empty, "queue");
  /** @type {ReturnType<typeof makePagedList<QueueReply>>} */
  const list = makePagedList("queue", {}, { makeRows, handleFirstChunk, onRowsChanged: markCurrentEntry });

  const askForName = () => showPrompt(tr("Save as playlist"), [{ label: tr("Name"), kind: "name" }], saveQueue);
  const clearButton = makeTextButton(tr("Clear"), () => editWithUndo({ action: "clear" }, tr("Queue cleared")));
  const buttons = make("div", { className: "buttons" }, makeTextButton(tr("Save"), askForName), clearButton);

  const update = async () => {
    buttons.hidden = !isOwner() || !state.queue.length;
    if (hasVersionChanged(state.queue.version)) await list.refresh();
    markCurrentEntry();
    if (hasScrolled || !list.getCount()) return;
    hasScrolled = true;
    await list.scrollToRow(state.queue.place || 0, "center");
  };
  const header = make("header", {}, make("h1", {}, tr("Queue")), buttons);
  return { element: make("div", {}, header, list.element), update, hide: list.cancel };
}
