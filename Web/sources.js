// The button that filters the library by source.

import { get, post } from "./api.js";
import { showMenu } from "./dialogs.js";
import { makeIconButton, updateIconButton } from "./dom.js";
import { makeChangeDetector, state } from "./state.js";
import { tr } from "./words.js";

/** @typedef {{id: string, title: string, selected: boolean}} Source */

/** Returns the button, which is hidden without a music server, and the function that keeps it up to date. */
export function makeSourceButton() {
  /** @type {Source[]} */
  let sources = [];
  const hasLibraryChanged = makeChangeDetector();
  const makeChoice = (/** @type {Source} */ { id, title, selected }) => ({
    title,
    isSelected: selected,
    run: () => post("sources", { id }),
  });
  const element = makeIconButton("server", tr("Source"), () => showMenu(tr("Source"), sources.map(makeChoice)));
  element.hidden = true;
  const update = async () => {
    if (!hasLibraryChanged(state.revisions.library)) return;
    ({ sources } = await get("sources"));
    element.hidden = sources.length === 0;
    updateIconButton(element, "server", tr("Source"), sources[0]?.selected === false);
  };
  return { element, update };
}
