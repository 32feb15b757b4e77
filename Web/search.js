// The search page. Each provider has its own list, so that a slow one does not delay the others.

import { get } from "./api.js";
import { makeBrowseView, makeEmptyState } from "./browse.js";
import { make, makeLink, makePlaceholder, setChildren } from "./dom.js";
import { makeSourceButton } from "./sources.js";
import { tr } from "./words.js";

const debounceDelay = 200;

/**
 * @param {URLSearchParams} query
 * @returns {import("./dom.js").Page}
 */
export function makeSearchPage(query) {
  const label = tr("Search");
  const input = make("input", { type: "search", label, placeholder: label, value: query.get("text") || "" });
  const results = make("div", { className: "results" });
  /** @type {ReturnType<typeof makeBrowseView>[]} */
  let views = [];
  let debounceTimer = 0;

  const hide = () => {
    clearTimeout(debounceTimer);
    for (const view of views) view.hide();
  };
  const showResults = async () => {
    const search = input.value.trim();
    // Back from a result must restore the search.
    history.replaceState(history.state, "", makeLink("search", { text: search }));
    /** @type {{providers: string[]}} */
    const { providers } = search ? await get("providers") : { providers: [] };
    if (search !== input.value.trim()) return;
    const emptyProviders = new Set();
    const footer = make("div", { role: "status" });
    views = providers.map((provider) => {
      const onReply = (/** @type {import("./browse.js").ListReply} */ { count, empty }) => {
        if (count === 0) emptyProviders.add(provider);
        else emptyProviders.delete(provider);
        setChildren(footer, emptyProviders.size === providers.length && makeEmptyState(empty, "search"));
      };
      return makeBrowseView({ search, provider }, { onReply, showsEmptyState: false });
    });
    const hint = !search && makePlaceholder("search", tr("Music, playlists and stations"), null);
    setChildren(results, hint, ...views.map((view) => view.element), footer);
    for (const view of views) view.update();
  };
  input.oninput = () => {
    hide();
    debounceTimer = setTimeout(showResults, debounceDelay);
  };
  input.onkeydown = (event) => void (event.key === "Enter" && input.blur());
  showResults();
  if (!input.value) setTimeout(() => input.focus());
  const sourceButton = makeSourceButton();
  const header = make("header", {}, make("h1", { className: "visually-hidden" }, label), input, sourceButton.element);
  const update = () => [...views, sourceButton].forEach((part) => part.update());
  return { element: make("div", {}, header, results), update, hide };
}
