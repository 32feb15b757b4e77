// The messages above the pages: a toast that disappears, and an error that stays.

import { make, makeIconButton, makeTextButton } from "./dom.js";
import { tr } from "./words.js";

const toast = make("div", { role: "status" });
const errorBanner = make("div", { role: "alert" });
export const notices = make("div", { id: "notices" }, errorBanner, toast);
let hideTimer = 0;

const hideToast = () => toast.replaceChildren();

/**
 * @param {string} text
 * @param {() => unknown} [undo]
 */
export function showToast(text, undo) {
  const runUndo = () => {
    hideToast();
    return undo?.();
  };
  toast.replaceChildren(make("p", {}, make("span", {}, text), undo && makeTextButton(tr("Undo"), runUndo)));
  clearTimeout(hideTimer);
  hideTimer = setTimeout(hideToast, undo ? 8000 : 4000);
}

export const dismissError = () => errorBanner.replaceChildren();

/**
 * Shows `text` until the user dismisses it, or a later change succeeds.
 * @param {string} text
 */
export const showError = (text) => errorBanner.replaceChildren(makeErrorMessage(text, dismissError));

export const makeErrorMessage = (/** @type {string} */ text, /** @type {() => unknown} */ dismiss) =>
  make("p", { className: "warning" }, make("span", {}, text), makeIconButton("close", tr("Close"), dismiss));
