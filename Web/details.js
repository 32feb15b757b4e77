// The details of the current track: its tags, and the signal path from the file to the output.

import { get } from "./api.js";
import { make, makeHeader, makeLabels, makeLoader, makePlaceholder } from "./dom.js";
import { makeGroup } from "./form.js";
import { makeIcon } from "./icons.js";
import { openItem } from "./items.js";
import { makeHero } from "./library.js";
import { makeChangeDetector, state } from "./state.js";
import { tr } from "./words.js";

/** @param {{label: string, value: string, item: ?import("./items.js").Item}} fact */
function makeFactRow({ label, value, item }) {
  const labels = makeLabels(value, label);
  if (!item) return make("div", { className: "field" }, labels);
  return make("button", { className: "field", onclick: () => openItem(item) }, labels, makeIcon("chevron"));
}

/** @returns {import("./dom.js").Page} */
export function makeDetailsPage() {
  const content = make("div", {});
  const hasChanged = makeChangeDetector();
  const reload = makeLoader(content, async () => {
    if (!state.track) return [makePlaceholder("music", tr("Nothing playing"), null)];
    const { title, artist, cover } = state.track;
    const { facts, signal_path: signalPath } = await get("track");
    const steps = signalPath.steps.map((/** @type {string} */ step) => make("p", { className: "field" }, step));
    return [
      makeHero({ title, subtitle: artist, cover, category: "album" }),
      facts.length > 0 && makeGroup(tr("Track"), facts.map(makeFactRow)),
      makeGroup(signalPath.title, steps),
    ];
  });
  const update = () => hasChanged(state.track, state.format, state.state, state.revisions.settings) && reload();
  return { element: make("div", {}, makeHeader(tr("Details")), content), update };
}
