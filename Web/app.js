// The application: pairs this client, subscribes to the state, and shows the page that the URL's fragment names.

import { APIError, describeDisconnection, watchEvents } from "./api.js";
import { makeBookPage } from "./book.js";
import { makeDetailsPage } from "./details.js";
import { make, markCurrent, setChildren } from "./dom.js";
import { makeHomePage } from "./home.js";
import { makeIcon } from "./icons.js";
import { makeLibraryPage, makeListPage } from "./library.js";
import { makeLyricsPage } from "./lyrics.js";
import { installLongPress } from "./menus.js";
import { dismissError, notices, showError } from "./notices.js";
import { makeAddressButton, pairWithCode, showDisconnectedPage, showPairingPage } from "./pairing.js";
import { makePlayer } from "./player.js";
import { makeQueuePage } from "./queue.js";
import { makeSearchPage } from "./search.js";
import { makeSettingsPage } from "./settings.js";
import { hasRight, isOwner, makeChangeDetector, setState, state } from "./state.js";
import { makeUploadPage } from "./uploads.js";
import { loadWords, tr } from "./words.js";

/** @typedef {import("./dom.js").Page} Page */

/**
 * @typedef {object} Route
 * @property {(query: URLSearchParams) => Page} makePage
 * @property {boolean} isAllowed
 * @property {string} [tabTitle] The title of the route's tab, whose icon has the route's name.
 * @property {boolean} [isCached] Whether Back restores the page and its scroll position.
 */

const maxCachedPageCount = 20;

/**
 * @param {Page} uploadPage
 * @returns {Record<string, Route>}
 */
function makeRoutes(uploadPage) {
  const canBrowse = state.lists.length > 0;
  return {
    home: { makePage: makeHomePage, isAllowed: canBrowse, tabTitle: tr("Home"), isCached: true },
    library: { makePage: makeLibraryPage, isAllowed: canBrowse, tabTitle: tr("Library"), isCached: true },
    search: { makePage: makeSearchPage, isAllowed: hasRight("search"), tabTitle: tr("Search") },
    queue: { makePage: makeQueuePage, isAllowed: true, tabTitle: tr("Queue") },
    settings: { makePage: makeSettingsPage, isAllowed: isOwner(), tabTitle: tr("Settings") },
    list: { makePage: makeListPage, isAllowed: true, isCached: true },
    book: { makePage: makeBookPage, isAllowed: true },
    lyrics: { makePage: makeLyricsPage, isAllowed: true },
    details: { makePage: makeDetailsPage, isAllowed: true },
    add: { makePage: () => uploadPage, isAllowed: isOwner() },
  };
}

function makeApp() {
  const player = makePlayer();
  const uploadPage = makeUploadPage();
  const main = make("main", { tabIndex: -1 });
  const tabBar = make("nav", { id: "tab-bar", label: "Tactus" });
  const connectionBanner = make("div", { role: "alert" });
  /** @type {Map<string, {page: Page, name: string, scrollTop: number}>} */
  const cache = new Map();
  /** @type {ReturnType<typeof cache.get>} */
  let active;
  let tabName = "";
  const haveRightsChanged = makeChangeDetector();

  const showRoute = () => {
    const routes = makeRoutes(uploadPage);
    const tabs = Object.entries(routes).filter(([, route]) => route.tabTitle && route.isAllowed);
    const [requested, queryText] = location.hash.slice(1).split("?");
    const query = new URLSearchParams(queryText);
    // A wide window shows now playing beside the first tab.
    const name = routes[requested]?.isAllowed ? requested : tabs[0][0];
    if (active?.name === name && active.page.navigate?.(query)) return;
    document.body.dataset.page = requested === "playing" ? requested : name;
    if (routes[name].tabTitle && (requested !== "playing" || !tabName)) tabName = name;
    const makeTab = (/** @type {[string, Route]} */ [id, { tabTitle }]) =>
      markCurrent(make("a", { href: `#${id}` }, makeIcon(id), make("span", {}, tabTitle)), id === tabName);
    setChildren(tabBar, ...tabs.map(makeTab));

    active?.page.hide?.();
    const key = `${name}?${query}`;
    active = cache.get(key) || { page: routes[name].makePage(query), name, scrollTop: 0 };
    if (cache.size > maxCachedPageCount) cache.clear();
    if (routes[name].isCached) cache.set(key, active);
    main.replaceChildren(active.page.element);
    main.scrollTop = active.scrollTop;
    main.focus({ preventScroll: true });
    active.page.update?.();
  };
  main.onscroll = () => void (active && main.offsetParent && (active.scrollTop = main.scrollTop));
  window.onhashchange = () => {
    if (location.hash.startsWith("#pair=")) return location.reload();
    if (!history.state) history.replaceState({ hasPrevious: true }, "");
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    showRoute();
  };
  history.replaceState(history.state || { hasPrevious: false }, "", location.hash || (state.track ? "#playing" : ""));
  installLongPress();
  notices.prepend(connectionBanner);
  document.body.replaceChildren(player.element, main, notices, player.miniPlayer, tabBar);

  const update = () => {
    const hasReconnected = connectionBanner.hasChildNodes();
    if (hasReconnected) dismissError();
    connectionBanner.replaceChildren();
    player.update();
    if (!haveRightsChanged(state.rights, state.lists, state.role, state.revisions.run)) return active?.page.update?.();
    cache.clear();
    showRoute();
  };
  const showDisconnected = () => {
    if (connectionBanner.hasChildNodes()) return;
    dismissError();
    const message = make("span", {}, describeDisconnection());
    connectionBanner.append(make("p", { className: "warning" }, message, makeAddressButton()));
  };
  window.onunhandledrejection = ({ reason }) => {
    if (reason instanceof APIError && !connectionBanner.hasChildNodes()) showError(reason.message);
  };
  return { update, showDisconnected };
}

export async function start() {
  await loadWords();
  let pairingError = "";
  if (location.hash.startsWith("#pair=")) {
    const code = location.hash.slice("#pair=".length);
    history.replaceState(null, "", location.pathname);
    await pairWithCode(code).catch((error) => (pairingError = error.message));
  }
  /** @type {ReturnType<typeof makeApp> | undefined} */
  let app;
  const onEvent = (/** @type {import("./state.js").State} */ latest) => {
    setState(latest);
    app = app || makeApp();
    app.update();
  };
  const onDisconnect = () => (app ? app.showDisconnected() : showDisconnectedPage());
  await watchEvents("events", {}, { onEvent, onDisconnect }).catch(() => showPairingPage(pairingError));
}
