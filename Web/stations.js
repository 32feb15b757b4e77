// The dialog that adds a radio station, by its name in the radio directory or by the address of its stream.

import { get, post } from "./api.js";
import { showPrompt } from "./dialogs.js";
import { makeLink } from "./dom.js";
import { showToast } from "./notices.js";
import { tr } from "./words.js";

/**
 * Saves the stream at `text`, or opens the directory's list of the stations that it names.
 * @param {string} text A URL, a part of a station's name, or nothing for the directory's top level.
 */
async function findStation(text) {
  /** @type {{list: ?string}} */
  const { list } = await get("stations", { name: text });
  if (list) {
    location.hash = makeLink("list", { list, title: tr("Radio directory"), subtitle: text });
    return;
  }
  const { name } = await post("stations", { address: text, test: true });
  showToast(tr("Added “%s”", name));
}

export async function askForStation() {
  const { station_directory: hasDirectory } = await get("providers");
  const field = hasDirectory
    ? { label: tr("Name or address"), isOptional: true }
    : { label: tr("Address"), kind: "url" };
  const text = hasDirectory
    ? tr("Leave it empty to browse the radio directory.")
    : tr("The stream is tested first, and supplies its name.");
  showPrompt(tr("Add a station"), [field], findStation, { text, buttonTitle: tr("Add") });
}
