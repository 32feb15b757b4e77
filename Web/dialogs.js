// Modal dialogs: menus, confirmations and text prompts.

import { make, makeTextButton } from "./dom.js";
import { makeIcon } from "./icons.js";
import { tr } from "./words.js";

/**
 * @typedef {object} Choice
 * @property {string} title
 * @property {() => unknown} [run]
 * @property {string} [icon]
 * @property {boolean} [isSelected]
 * @property {boolean} [isDestructive]
 */

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {string} [value]
 * @property {string} [kind] A case of `FormText.Kind`.
 * @property {boolean} [isOptional]
 */

/** @type {Record<string, Partial<HTMLInputElement>>} */
const inputProperties = {
  name: { autocapitalize: "sentences" },
  url: { inputMode: "url", dir: "ltr" },
  number: { inputMode: "decimal" },
  password: { type: "password", autocomplete: "new-password" },
  pin: { type: "password", autocomplete: "new-password", inputMode: "numeric", maxLength: 8 },
};

/**
 * Shows a modal dialog, whose `returnValue` is empty if the user dismisses it.
 * @param {string} title
 * @param {?string | undefined} text
 * @param {...import("./dom.js").Child} content
 */
export function showDialog(title, text, ...content) {
  const body = make("div", {}, make("h2", {}, title), text && make("p", {}, text), ...content);
  const dialog = make("dialog", { label: title }, body);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.onclick = (event) => void (event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} title
 * @param {(Choice | false)[]} choices
 * @param {{text?: ?string, cancelTitle?: ?string}} options A null `cancelTitle` omits that button.
 */
export function showMenu(title, choices, { text, cancelTitle = tr("Cancel") } = {}) {
  const makeButton = (/** @type {Choice} */ { title: name, run, icon, isSelected, isDestructive }) => {
    const choose = () => {
      dialog.close("chosen");
      run?.();
    };
    const className = isDestructive ? "choice destructive" : "choice";
    const children = [icon && makeIcon(icon), make("span", {}, name), isSelected && makeIcon("check")];
    const button = make("button", { className, onclick: choose }, ...children);
    if (isSelected !== undefined) button.setAttribute("aria-pressed", String(isSelected));
    return button;
  };
  const buttons = choices.map((choice) => choice && makeButton(choice));
  const cancel = cancelTitle && makeTextButton(cancelTitle, () => dialog.close());
  const dialog = showDialog(title, text, ...buttons, cancel);
  return dialog;
}

export const waitUntilClosed = (/** @type {HTMLDialogElement} */ dialog) =>
  new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));

/**
 * Asks before a destructive action, and resolves to whether the user agreed.
 * @param {string} title
 * @param {?string} text
 * @param {string} buttonTitle
 */
export const askConfirmation = async (title, text, buttonTitle) =>
  !!(await waitUntilClosed(showMenu(title, [{ title: buttonTitle, isDestructive: true }], { text })));

/**
 * @param {string} title
 * @param {Field[]} fields
 * @param {(...values: string[]) => Promise<unknown>} submit If it rejects, the dialog stays open and shows the error.
 * @param {{text?: ?string, buttonTitle?: string}} options
 */
export function showPrompt(title, fields, submit, { text, buttonTitle = tr("Save") } = {}) {
  const inputs = fields.map(({ value = "", kind = "plain", isOptional }) => {
    const defaults = { autocapitalize: "off", autocomplete: "off", spellcheck: false };
    return make("input", { value, required: !isOptional, ...defaults, ...inputProperties[kind] });
  });
  const errorLabel = make("p", { className: "error", role: "alert" });
  const submitButton = make("button", { className: "pill primary" }, buttonTitle);
  const cancelButton = makeTextButton(tr("Cancel"), () => dialog.close());
  const labels = inputs.map((input, index) => make("label", {}, make("span", {}, fields[index].label), input));
  const buttons = make("div", { className: "buttons" }, cancelButton, submitButton);
  const form = make("form", {}, ...labels, errorLabel, buttons);
  const dialog = showDialog(title, text, form);
  dialog.className = "prompt";
  inputs[0].select();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (submitButton.disabled) return;
    submitButton.disabled = true;
    submitButton.textContent = tr("One moment…");
    await submit(...inputs.map((input) => input.value)).then(
      () => dialog.close("submitted"),
      (error) => (errorLabel.textContent = error.message),
    );
    submitButton.disabled = false;
    submitButton.textContent = buttonTitle;
  };
  return dialog;
}
