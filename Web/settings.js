// The settings page. The device keeps its stack of forms, whose depth is mirrored in the browser's history.

import { post, sendRequest, watchEvents } from "./api.js";
import { goBack, make, makeErrorPlaceholder, makeHeader, makeLink } from "./dom.js";
import { makeExtraRows } from "./extras.js";
import { makeFormView } from "./form.js";
import { showToast } from "./notices.js";
import { joinWithDots, tr } from "./words.js";

/**
 * @typedef {object} FormEvent
 * @property {number} depth
 * @property {import("./form.js").FormPage} [page]
 * @property {{id: number, title: string, detail?: string}} [notice]
 * @property {Record<string, string>} [link] The parameters of a list's page, which replaces the form.
 */

/**
 * @param {URLSearchParams} query The parameters of the action `open`, and the `depth`.
 * @returns {import("./dom.js").Page}
 */
export function makeSettingsPage(query) {
  const getTarget = (/** @type {URLSearchParams} */ parameters) =>
    Object.fromEntries([...parameters].filter(([name]) => name !== "depth"));
  const getURLDepth = () => Number(new URLSearchParams(location.hash.split("?")[1]).get("depth") || 1);
  const target = getTarget(query);
  const isTab = Object.keys(target).length === 0;
  const element = make("div", {});
  const cancellation = new AbortController();
  /** @type {Map<number, number>} The scroll position of each form, by its id. */
  const scrollPositions = new Map();
  /** @type {ReturnType<typeof makeFormView> | undefined} */
  let view;
  let session = "";
  let depth = 0;
  let pageID = 0;
  let noticeID = 0;

  const synchronizeHistory = () => {
    const difference = depth - getURLDepth();
    if (difference < 0) return history.go(difference);
    for (let next = getURLDepth() + 1; next <= depth; next++) {
      history.pushState({ hasPrevious: true }, "", makeLink("settings", { ...target, depth: String(next) }));
    }
  };
  const showPage = (/** @type {import("./form.js").FormPage} */ page) => {
    if (view && page.id === pageID) return view.update(page);
    const main = element.closest("main");
    scrollPositions.set(pageID, main?.scrollTop || 0);
    pageID = page.id;
    view?.hide();
    const send = (/** @type {string} */ action, parameters = {}) =>
      post("form", { ...parameters, action, session, page: page.id });
    view = makeFormView(send, depth > 1 || !isTab, makeExtraRows(page.origin));
    element.replaceChildren(view.element);
    main?.focus({ preventScroll: true });
    view.update(page);
    main?.scrollTo(0, scrollPositions.get(pageID) || 0);
    synchronizeHistory();
  };
  const onEvent = (/** @type {FormEvent} */ event) => {
    const { page, notice } = event;
    if (notice && notice.id !== noticeID) showToast(joinWithDots(notice.title, notice.detail));
    noticeID = notice?.id || 0;
    depth = event.depth;
    if (event.link) location.hash = makeLink("list", event.link);
    else if (page) showPage(page);
    else if (isTab) location.hash = "#playing";
    else if (getURLDepth() > 1) synchronizeHistory();
    else goBack();
  };

  const openSession = async () => {
    const { signal } = cancellation;
    try {
      session = (await post("form", { form: "settings", ...target, action: "open" })).session;
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      return element.replaceChildren(makeHeader(tr("Settings")), makeErrorPlaceholder(error, openSession));
    }
    pageID = 0;
    // The stream is refused once the session has expired.
    if (signal.aborted) closeSession();
    else await watchEvents("form", { session }, { onEvent, signal }).catch(openSession);
  };
  const closeSession = () => {
    const body = JSON.stringify({ action: "close", session });
    if (session) sendRequest("form", {}, { method: "POST", body, keepalive: true }).catch(() => {});
  };
  const navigate = (/** @type {URLSearchParams} */ latest) => {
    if (JSON.stringify(getTarget(latest)) !== JSON.stringify(target) || !view) return false;
    if (getURLDepth() < depth) post("form", { action: "back", session, depth: getURLDepth() });
    else synchronizeHistory();
    return true;
  };
  const hide = () => {
    cancellation.abort();
    view?.hide();
    closeSession();
  };
  openSession();
  return { element, navigate, hide };
}
