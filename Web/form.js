// The renderer of one form. The device sends the same model that its screen shows.

import { hasStatus } from "./api.js";
import { controlFactories, showTextEditor } from "./controls.js";
import { showMenu } from "./dialogs.js";
import { make, makeBackButton, makePlaceholder, makeTextButton, preserveFocus, setChildren } from "./dom.js";
import { makeErrorMessage } from "./notices.js";
import { makeChangeDetector } from "./state.js";

/** @typedef {import("./controls.js").Row} Row */

/**
 * @typedef {object} FormPage
 * @property {number} id
 * @property {string} [origin]
 * @property {string} title
 * @property {string} [subtitle]
 * @property {{title?: string, footer?: string, rows: Row[]}[]} sections
 * @property {Row} [primary_action]
 * @property {{icon: string, title: string, text?: string, action?: Row, busy: boolean}} [placeholder]
 * @property {{title: string, text?: string, buttons: Row[], cancel_title?: string}} [dialog]
 * @property {Row} [prompt]
 * @property {number} modal_revision
 * @property {string} [failure]
 */

/** The time by which an event normally follows the response to its cause. */
const eventDelay = 1000;

/**
 * @param {?string | undefined} title
 * @param {Node[]} rows
 * @param {string} [footer]
 */
export function makeGroup(title, rows, footer) {
  const heading = title && make("h2", {}, title);
  const explanation = footer && make("small", {}, footer);
  return make("section", { className: "group" }, heading, make("div", {}, ...rows), explanation);
}

/**
 * Returns `section` with the reason for its screen-only rows as their help, or as its footer if it has no other rows.
 * @param {FormPage["sections"][number]} section
 */
function explainScreenOnlyRows(section) {
  const { rows } = section;
  if (rows.length > 1 && rows.every((row) => row.screen_only)) return { ...section, footer: rows[0].screen_only };
  return { ...section, rows: rows.map((row) => ({ ...row, help: row.screen_only || row.help })) };
}

/**
 * Returns what a row's control is built from. If any of it changes, the control is built again.
 * @param {Row} row
 */
const describeStructure = ({ id, kind, title, help, icon, enabled, opens, range, options, modules }) =>
  JSON.stringify([id, kind, title, help, icon, enabled, opens, range, options, modules]);

/**
 * @param {(action: string, parameters?: import("./api.js").Parameters) => Promise<unknown>} send
 * @param {boolean} hasBackButton
 * @param {import("./dom.js").Child} extraRows What only the web remote adds to this form.
 */
export function makeFormView(send, hasBackButton, extraRows) {
  const header = make("header", {});
  const errorSlot = make("div", { role: "alert" });
  const body = make("div", {});
  /** @type {Map<string, import("./controls.js").Control>} The controls, by the structure of their rows. */
  let controls = new Map();
  /** @type {FormPage} */
  let page;
  /** The error of a request that the form's own `failure` may not report. */
  let requestError = "";
  /** @type {HTMLDialogElement | undefined} */
  let modal;
  const hasHeaderChanged = makeChangeDetector();
  const hasBodyChanged = makeChangeDetector();
  const hasErrorChanged = makeChangeDetector();
  const hasModalChanged = makeChangeDetector();

  const dismissFailure = () => {
    requestError = "";
    update(page);
    return send("dismiss");
  };
  /**
   * @param {string} row
   * @param {string | number | boolean} [value]
   */
  const submit = async (row, value) => {
    try {
      await send("submit", value === undefined ? { row } : { row, value });
      requestError = "";
    } catch (error) {
      // A handler that outlasts the request is still running, and a second tap may find the next form.
      if (error instanceof Error && !hasStatus(error, 409, 503)) requestError = error.message;
    }
    showError();
    // A value that had no effect must not stay in its control, but the event with a new one may be on its way.
    setTimeout(() => element.isConnected && update(page), requestError ? 0 : eventDelay);
  };
  const makeActions = (/** @type {string} */ row) => ({
    submit: (/** @type {string | number | boolean | undefined} */ value) => submit(row, value),
    preview: (/** @type {string | number} */ value) => send("preview", { row, value }).catch(() => {}),
    submitText: (/** @type {string} */ value) =>
      send("submit", { row, value }).catch((error) => {
        // The editor shows the error.
        send("dismiss").catch(() => {});
        throw error;
      }),
  });
  const makeButton = (/** @type {Row | undefined} */ row) => {
    if (!row) return null;
    const button = makeTextButton(row.title, () => submit(row.id), { isPrimary: true });
    return Object.assign(button, { disabled: !row.enabled || row.busy });
  };

  const makeControl = (/** @type {Row} */ row) => {
    const control = controlFactories[row.kind](row, makeActions(row.id));
    const { element } = control;
    element.className = `field kind-${row.kind}`;
    element.classList.toggle("destructive", row.destructive);
    element.classList.toggle("disabled", !row.enabled);
    element.dataset.id = row.id;
    for (const input of [element, ...element.querySelectorAll("button, input, select")]) {
      if ("disabled" in input) Object.assign(input, { disabled: !row.enabled });
    }
    return control;
  };
  const rebuildBody = () => {
    const previous = controls;
    controls = new Map();
    const makeField = (/** @type {Row} */ row) => {
      const key = describeStructure(row);
      const control = previous.get(key) || makeControl(row);
      controls.set(key, control);
      return control.element;
    };
    const { subtitle, sections, placeholder: empty } = page;
    const placeholder = empty && makePlaceholder(empty.icon, empty.title, empty.text || null, makeButton(empty.action));
    if (empty?.busy) placeholder?.append(make("progress", { label: empty.title }));
    const groups = sections.map(({ title, rows, footer }) => makeGroup(title, rows.map(makeField), footer));
    setChildren(body, subtitle && make("small", {}, subtitle), placeholder, ...groups);
  };
  const showError = () => {
    const text = modal?.open ? "" : page.failure || requestError;
    if (hasErrorChanged(text)) setChildren(errorSlot, text && makeErrorMessage(text, dismissFailure));
  };
  const showModal = () => {
    const { dialog, prompt } = page;
    modal?.close("replaced");
    modal = prompt && showTextEditor(prompt, makeActions(prompt.id).submitText);
    if (dialog) {
      const makeChoice = (/** @type {Row} */ { id, title, destructive }) => ({
        title,
        isDestructive: destructive,
        run: () => submit(id),
      });
      const options = { text: dialog.text, cancelTitle: dialog.cancel_title || null };
      modal = showMenu(dialog.title, dialog.buttons.map(makeChoice), options);
    }
    const shown = modal;
    shown?.addEventListener("close", () => void (shown.returnValue || send("cancel").catch(() => {})));
  };

  const update = (/** @type {FormPage} */ latest) => {
    page = { ...latest, sections: latest.sections.map(explainScreenOnlyRows) };
    const { title, subtitle, sections, placeholder, primary_action: primaryAction } = page;
    if (hasHeaderChanged(title, primaryAction)) {
      const children = [hasBackButton && makeBackButton(), make("h1", {}, title), makeButton(primaryAction)];
      preserveFocus(header, () => setChildren(header, ...children));
    }
    const structure = sections.map((section) => [section.title, section.footer, section.rows.map(describeStructure)]);
    if (hasBodyChanged(subtitle, placeholder, structure)) preserveFocus(body, rebuildBody);
    for (const row of sections.flatMap((section) => section.rows)) {
      const control = controls.get(describeStructure(row));
      control?.update(row);
      control?.element.setAttribute("aria-busy", String(row.busy));
    }
    if (hasModalChanged(page.modal_revision)) showModal();
    showError();
  };
  const groups = hasBackButton ? [extraRows, body] : [body, extraRows];
  const element = make("div", {}, header, make("div", { className: "form" }, errorSlot, ...groups));
  return { element, update, hide: () => modal?.close("replaced") };
}
